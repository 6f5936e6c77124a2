/** Package managers and toolchains, some of whose subcommands start another command. @module */
import { basename } from "path";
import type { Stream } from "../unknown.ts";
import { fromTable, type Invocation, type Programs } from "./invocation.ts";
import { isAmong, parseOptions } from "./options.ts";
import { unlisted } from "./unlisted.ts";
import { unwrap, type Wrapping } from "./wrappers.ts";

const WRAPPING: Wrapping = {
  valued: "p package with python n name w workspace filter from spec group extra project",
  folder: "C dir directory cwd prefix",
  script: "c call",
  reads: "env-file",
};

/** The subcommands after which a command follows, and any operands that come between. */
const SUBCOMMANDS: Record<string, [subcommands: string, leading?: number]> = {
  "npm pnpm yarn": ["exec x dlx"],
  "uv poetry pipenv pipx pdm hatch rye conda mamba micromamba pixi op doppler infisical dotenvx": ["run"],
  "bundle mise asdf rbenv pyenv volta": ["exec x"],
  direnv: ["exec", 1],
};

/** Runs a package's command, which may be spelled `@scope/name@version`. */
export function runPackage(call: Invocation, args: string[], leading?: number): Stream {
  const named = args.map((arg) =>
    /^(npm:)?(@[\w.-]+\/[\w.-]+(@[^/]*)?|[\w.-]+@[\w.^~-]+)$|^npm:/.test(arg)
      ? basename(arg).replace(/^npm:|@.*/g, "")
      : arg
  );
  return unwrap(call, named, { ...WRAPPING, leading });
}

/** Programs that run a package's or a project's commands. */
export const RUNNERS: Programs = {
  "npx pnpx bunx uvx": (call) => runPackage(call, call.args),
  ...fromTable(SUBCOMMANDS, (call, [subcommands, leading]) => {
    const { operands: [subcommand = "", ...rest] } = parseOptions(
      call.args,
      `${WRAPPING.valued} ${WRAPPING.folder}`,
      true,
    );
    return isAmong(subcommand, subcommands) ? runPackage(call, rest, leading) : unlisted(call);
  }),
};
