/** Where Kevin lives on this machine, outside every home. `bin/kevin` finds these and passes them on. @module */
import { resolve } from "path";
import { KevinError } from "./error.ts";

/** The variables that `bin/kevin` sets for every role. */
export const PLACE_VARIABLES: readonly string[] = ["HOME", "KEVIN_ROOT", "KEVIN_STATE"];

function variable(name: string): string {
  const value = Deno.env.get(name);
  if (!value) throw new KevinError(`${name} is not set. Start Kevin through \`bin/kevin\`, from a login shell.`);
  return value;
}

/** The user's own home directory, which `~` stands for. */
export function userHome(): string {
  return variable("HOME").replace(/(?<=.)\/+$/, "");
}

/** The copy of Kevin that is running: the folder with `bin/`, `dist/` and `skills/`. */
export function kevinRoot(): string {
  return variable("KEVIN_ROOT");
}

/** The user's state folder for Kevin, which holds each home's flag files and compiled hooks. */
export function stateFolder(): string {
  return variable("KEVIN_STATE");
}

/** Where `kevin setup` installs Kevin. */
export function installFolder(): string {
  return `${Deno.env.get("XDG_DATA_HOME") || `${userHome()}/.local/share`}/kevin`;
}

/** The user's configuration folder for Kevin, which belongs to no home. */
export function configFolder(): string {
  return `${Deno.env.get("XDG_CONFIG_HOME") || `${userHome()}/.config`}/kevin`;
}

/** A path that a person typed, made absolute. The shell leaves the `~` of `--home=~/kevin` as it is. */
export function typedPath(path: string): string {
  return resolve(Deno.cwd(), path.replace(/^~(?=\/|$)/, userHome));
}
