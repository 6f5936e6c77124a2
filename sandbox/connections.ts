/** What a command may connect to. A local service such as tmux or the session bus would run anything for it. @module */
import type { Anchors } from "../policy/path_rule.ts";
import { expandTilde } from "../policy/path_rule.ts";
import { type Survey, systemProgram } from "./survey.ts";

/** The network, and the local sockets that a command may use: all of them, or those at these real paths. */
export interface Connections {
  hasNetwork: boolean;
  sockets: "all" | string[];
}

/** The sockets that stay open along with any other: name services, the log, databases and GPG's agent. */
const HARMLESS_SOCKETS =
  /^\/(var\/)?(run\/(nscd|avahi-daemon|systemd\/(resolve|userdb|journal))|lib\/sss)\/|\/(\.s\.PGSQL\.\d+|mysqld?\.sock|S\.gpg-agent)$/;

/** The sockets of the user's SSH agents, which sign for a push without showing the key. */
export function agentSockets(survey: Survey, anchors: Anchors): string[] {
  const config = survey.read([`${anchors.userHome}/.ssh/config`]).join("");
  const named = [...config.matchAll(/^[\uFEFF \t]*IdentityAgent[\s=]+"?([~/][^"\r\n]*)/gim)].map(([, path]) =>
    path!.trim()
  );
  return [survey.variable("SSH_AUTH_SOCK") ?? [], named.map((path) => expandTilde(path, anchors))].flat();
}

/**
 * The paths to hide on Linux when some sockets are `allowed`, since a filter cannot tell one path from another. The
 * kernel lists only the sockets of this network namespace, so the usual ones are also named.
 */
export function socketsToHide(survey: Survey, allowed: string[]): string[] {
  const script = 'sub(/^[^\\/@]* \\//, "/") && !seen[$0]++';
  const listed = survey.list([systemProgram("awk"), script, "/proc/net/unix"]);
  const runtime = survey.variable("XDG_RUNTIME_DIR") ?? `/run/user/${Deno.uid()}`;
  return [
    ...listed,
    ...["bus", "systemd/private", "docker.sock", "podman"].map((name) => `${runtime}/${name}`),
    ...["/run/dbus", "/run/systemd/private", "/run/docker.sock", "/run/screen", "/run/WSL", "/tmp/.X11-unix"],
    `${survey.variable("TMUX_TMPDIR") ?? "/tmp"}/tmux-${Deno.uid()}`,
  ].filter((path) => {
    const { real, kind } = survey.look(path);
    return kind !== "closed" && kind !== "missing" && !HARMLESS_SOCKETS.test(path) && !allowed.includes(real);
  });
}
