import { join } from "path";
import { REPOSITORY } from "./packages.ts";
import { which } from "./which.ts";

const ENTERED = "KEVIN_TEST_NETWORK";

/** Ways to make the namespace, best first. Codex refuses a user who is mapped to root, so the real uid is kept. */
function wrappers(): string[][] {
  const loopbackUp = `"${which("ip")}" link set lo up && exec "$@"`;
  return [
    ["unshare", "--net", "sh", "-c", loopbackUp, "sh"],
    // Bubblewrap, which the hosts start, refuses a user who still holds the capabilities that raised the loopback.
    ["unshare", "--net", "--map-current-user", "--keep-caps", "sh", "-c", loopbackUp, "sh"]
      .concat("setpriv", "--inh-caps=-all", "--ambient-caps=-all"),
    ["bwrap", "--unshare-net", "--dev-bind", "/", "/"],
  ];
}

function works([program, ...args]: string[]): boolean {
  return !!which(program!) && new Deno.Command(program!, { args: [...args, "true"] }).outputSync().success;
}

/** A command that runs `argv` with loopback as its only network, or with a notice where the system cannot do that. */
export function offlineCommand(argv: string[], options: Deno.CommandOptions = {}): Deno.Command {
  const wrapper = wrappers().find(works);
  if (!wrapper) console.error("No network namespace can be made here, so this run is not cut off from the network.");
  const [program, ...args] = [...wrapper ?? [], ...argv];
  const env = { ...options.env, [ENTERED]: wrapper ? "loopback" : "open" };
  return new Deno.Command(program!, { ...options, args, env });
}

/**
 * Starts the running script again inside the namespace and exits with its status; inside, it returns at once.
 * Call it after the downloads and before the first host.
 */
export async function enterNamespace(): Promise<void> {
  if (Deno.env.has(ENTERED)) return;
  const argv = [Deno.execPath(), "run", "-A", "--config", join(REPOSITORY, "deno.json"), Deno.mainModule, ...Deno.args];
  Deno.exit((await offlineCommand(argv).spawn().status).code);
}

/** Refuses to go on in a process that was not started through {@link offlineCommand}. */
export function requireNamespace(): void {
  if (Deno.env.has(ENTERED)) return;
  throw new Error(
    "Will not start a host here, where it could reach the network. " +
      "Run `deno task test <file>`, or call `enterNamespace()` first in a script.",
  );
}
