import assert from "assert";
import { join } from "path";
import type { ScratchHome } from "../../support/home.ts";

/** Runs a shell script in a folder, which must succeed, and gives its output. */
export async function sh({ machine }: ScratchHome, cwd: string, script: string, ...args: string[]): Promise<string> {
  const ran = await machine.run(["sh", "-ec", script, "sh", ...args], { cwd });
  assert.equal(ran.code, 0, ran.stderr);
  return ran.stdout;
}

/** Makes a repository under the user's home directory, with these files and `src/main.ts` committed. */
export async function repository(home: ScratchHome, name: string, files: Record<string, string> = {}): Promise<string> {
  const root = join(home.machine.userHome, name);
  for (const [path, text] of Object.entries({ "src/main.ts": "export {};\n", ...files })) {
    home.write(join(root, path), text);
  }
  await sh(home, root, "git init -q && git add -A && git commit -qm Start");
  return root;
}

/** Adds a worktree beside a repository. */
export async function worktree(home: ScratchHome, root: string, name: string): Promise<string> {
  const path = join(root, "..", name);
  await sh(home, root, 'git worktree add -q -b "$1" "$2"', name.replace(/\W/g, ""), path);
  return path;
}

/** Every file and folder under the user's home directory with its mode and text, apart from Kevin's own and git's data. */
export function everything(home: ScratchHome, folder = home.machine.userHome): Record<string, string> {
  return Object.fromEntries([...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isFile }) => {
    const path = join(folder, name);
    if (path === home.root || /\/(\.local|\.cache|objects|index)$/.test(path)) return [];
    if (isDirectory) return [[path, "folder"], ...Object.entries(everything(home, path))];
    return [[path, isFile ? `${Deno.statSync(path).mode} ${home.read(path)}` : "link"]];
  }));
}
