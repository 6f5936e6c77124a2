/**
 * A scratch user's files as one text file, so that git, editors and the hosts ignore the settings inside it. Each
 * file starts with a line `==> path <==`. The user's home directory and Kevin's folder are written as placeholders.
 * @module
 */
import { dirname, join } from "path";
import { REPOSITORY } from "../support/packages.ts";

/** The folder of archives, one for each released home format. */
export const ARCHIVES = join(REPOSITORY, "tests/fixtures/homes");

/** Where the files are, and the copy of Kevin that their wiring names. */
export interface Places {
  userHome: string;
  kevin: string;
}

/** The text of an archive of these files, each given by its path from the user's home directory. */
export function pack(files: [path: string, text: string][], { userHome, kevin }: Places): string {
  const text = files.map(([path, text]) => `==> ${path} <==\n${text}\n`).join("");
  return text.replaceAll(userHome, "/<user>").replaceAll(kevin, "/<kevin>");
}

/** Writes an archive's files, and gives their texts by path. */
export function unpack(archive: string, { userHome, kevin }: Places): Record<string, string> {
  const text = Deno.readTextFileSync(archive).replaceAll("/<user>", userHome).replaceAll("/<kevin>", kevin);
  const files = [...text.matchAll(/^==> (.+) <==\n([^]*?)\n(?===> .+ <==\n|(?![^]))/gm)].map((
    [, path, text],
  ) => [path, text]);
  for (const [path, text] of files) {
    const isSecret = path.includes("/.state/secrets/");
    if (isSecret) Deno.mkdirSync(dirname(dirname(join(userHome, path))), { recursive: true });
    Deno.mkdirSync(dirname(join(userHome, path)), { recursive: true, mode: isSecret ? 0o700 : undefined });
    Deno.writeTextFileSync(join(userHome, path), text, { mode: isSecret ? 0o600 : undefined });
  }
  return Object.fromEntries(files);
}
