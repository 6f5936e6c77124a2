/** Package managers and toolchains, some of whose subcommands start another command. @module */
import { basename } from "path";
import type { Stream } from "../unknown.ts";
import { fromTable, type Invocation, type ProgramModels } from "./invocation.ts";
import { isListed, parseOptions } from "./options.ts";
import { judgeUnlisted } from "./unlisted.ts";
import { unwrap, type WrapperUsage } from "./wrappers.ts";

const RUNNER_USAGE: WrapperUsage = {
  valued: "p package with python n name w workspace filter from spec group extra project",
  folder: "C dir directory cwd prefix",
  script: "c call",
  reads: "env-file",
};

/** For each program, the subcommands that run a command, and the number of operands before that command. */
const SUBCOMMANDS: Record<string, [subcommands: string, leading?: number]> = {
  "npm pnpm yarn": ["exec x dlx"],
  "uv poetry pipenv pipx pdm hatch rye conda mamba micromamba pixi op doppler infisical dotenvx": ["run"],
  "bundle mise asdf rbenv pyenv volta": ["exec x"],
  direnv: ["exec", 1],
};

/** Judges running a package's command, which may be written `@scope/name@version`. */
export function runPackage(call: Invocation, args: string[], leading?: number): Stream {
  const named = args.map((arg) =>
    /^(npm:)?(@[\w.-]+\/[\w.-]+(@[^/]*)?|[\w.-]+@[\w.^~-]+)$|^npm:/.test(arg)
      ? basename(arg).replace(/^npm:|@.*/g, "")
      : arg
  );
  return unwrap(call, named, { ...RUNNER_USAGE, leading });
}

export const RUNNERS: ProgramModels = {
  "npx pnpx bunx uvx": (call) => runPackage(call, call.args),
  ...fromTable(SUBCOMMANDS, (call, [subcommands, leading]) => {
    const valued = `${RUNNER_USAGE.valued} ${RUNNER_USAGE.folder}`;
    const [subcommand = "", ...rest] = parseOptions(call.args, valued, true).operands;
    return isListed(subcommand, subcommands) ? runPackage(call, rest, leading) : judgeUnlisted(call);
  }),
};
