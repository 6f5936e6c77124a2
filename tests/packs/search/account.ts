/** A scratch account with Kevin installed, for searches outside any home. @module */
import assert from "assert";
import { dirname } from "path";
import { type RunOptions, scratchMachine } from "../../support/machine.ts";
import { REPOSITORY } from "../../support/packages.ts";
import { type Any, providerConfig } from "./web.ts";

/** Makes `folder` a copy of Kevin that shares the checkout's bundles. */
export function linkKevin(folder: string): string {
  Deno.mkdirSync(`${folder}/bin`, { recursive: true });
  Deno.copyFileSync(`${REPOSITORY}/bin/kevin`, `${folder}/bin/kevin`);
  for (const name of ["dist", "skills"]) Deno.symlinkSync(`${REPOSITORY}/${name}`, `${folder}/${name}`);
  return `${folder}/bin/kevin`;
}

/** Makes an account. `data` is its data folder, which holds the install. */
export async function scratchAccount(data = ".local/share") {
  const machine = await scratchMachine();
  const at = (path: string) => `${machine.userHome}/${path}`;
  machine.env.XDG_DATA_HOME = at(data);
  const program = linkKevin(at(`${data}/kevin`));
  const account = {
    machine,
    program,
    at,
    read: (path: string) => Deno.readTextFileSync(at(path)),
    write(path: string, text: string, mode?: number) {
      Deno.mkdirSync(dirname(at(path)), { recursive: true });
      Deno.writeTextFileSync(at(path), text, { mode });
    },
    kevin: (args: string[], options?: RunOptions) => machine.run([program, ...args], options),
    async json(args: string[], options?: RunOptions): Promise<Any> {
      const ran = await account.kevin([...args, "--json", "--yes"], options);
      assert.equal(ran.code, 0, ran.stderr || ran.stdout);
      return JSON.parse(ran.stdout);
    },
    configure(providers: Record<string, string>, more = "") {
      const { toml, keys } = providerConfig(providers, more);
      account.write(".config/kevin/search.toml", toml);
      account.write(".config/kevin/.env", [...keys].map((pair) => `${pair.join("=")}\n`).join(""), 0o600);
    },
    /** The installed skill's command for a query, in its first, second or third form. */
    taught(form: number, query: string): string {
      const blocks = [...account.read(".claude/skills/search/SKILL.md").matchAll(/^```\w+\n([^]*?)\n```$/gm)];
      return blocks[form]![1]!.replace(/\{"version".*\}/, () => JSON.stringify({ version: 1, query }));
    },
    [Symbol.asyncDispose]: machine[Symbol.asyncDispose],
  };
  return account;
}
