/**
 * Writes the plan by which `bin/sandbox` runs a command without starting Deno. It is a shell script that defines two
 * functions: `kevin_is_current` checks that nothing that the plan depends on has changed, and `kevin_run` runs the
 * real shell, with its arguments, in the sandbox.
 * @module
 */
import { join } from "path";
import { ifAccessible, isWithin, realPath, replaceFile, stat } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { userGitFiles } from "../home/git/user_files.ts";
import { LAYOUT } from "../home/layout.ts";
import { linkOf, linksFile } from "../home/links.ts";
import { kevinRoot, userHome } from "../home/places.ts";
import { shellWord } from "../home/text.ts";
import { FOLDER_VARIABLES } from "../hosts/mod.ts";
import { expandTilde } from "../policy/path_rule.ts";
import { buildPolicy, type Policy } from "../policy/policy.ts";
import { type SandboxSwitches, sandboxSwitches } from "../policy/sandbox_switches.ts";
import { readSettingsFiles, SETTINGS_FILES, type SettingsFile } from "../policy/settings.ts";
import { findProgram } from "../setup/programs.ts";
import { SANDBOX_EXEC, sandboxProblem } from "../setup/sandbox_problem.ts";
import { confine } from "./confinement.ts";
import { agentSockets, type Connections, socketsToHide } from "./connections.ts";
import { bubblewrapLines, findBubblewrap } from "./linux.ts";
import { homeRules, linkedRules, type SandboxRequest } from "./rules.ts";
import { seatbeltProfile } from "./seatbelt.ts";
import { commandLine, Survey } from "./survey.ts";
import { cacheLines, variableLines } from "./variables.ts";

/** SSH refuses these settings in a user namespace, where root's files seem to be nobody's. */
const SSH_INCLUDES = "/etc/ssh/ssh_config.d";

function watchSources(survey: Survey, home: string): void {
  for (const name of ["HOME", "PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", ...FOLDER_VARIABLES]) survey.variable(name);
  survey.watch([
    ...[...SETTINGS_FILES, LAYOUT.wiring, ".git/config"].map((path) => join(home, path)),
    ...[join(kevinRoot(), "dist/build-id"), linksFile()!, "/proc/self/mountinfo", ...userGitFiles().configs],
  ]);
}

/** A fault in the home's settings must not stop the user's own work in a linked folder. */
function settingsOf(home: string, isLinked: boolean): SettingsFile[] {
  try {
    return readSettingsFiles(home);
  } catch (error) {
    if (isLinked && error instanceof KevinError) return [];
    throw error;
  }
}

/** The folders for temporary files, and last the one for the package managers' caches. */
function scratchFolders(survey: Survey): string[] {
  const caches = join(survey.variable("XDG_CACHE_HOME") ?? join(userHome(), ".cache"), "kevin-sandbox");
  ifAccessible(() => Deno.mkdirSync(caches, { recursive: true }));
  const temporary = survey.variable("TMPDIR");
  return ["/tmp", ...temporary?.startsWith("/") && !isWithin(userHome(), temporary) ? [temporary] : [], caches];
}

function connectionsOf(survey: Survey, policy: Policy, switches: SandboxSwitches, isOpened: boolean): Connections {
  const hasNetwork = isOpened || switches.hasNetwork;
  if (switches.hasSockets) return { hasNetwork, sockets: "all" };
  const named = [
    ...switches.sockets.map((path) => expandTilde(path, policy)),
    ...isOpened ? agentSockets(survey, policy) : [],
  ];
  const sockets = named.filter((path) => path.startsWith("/")).map((path) => survey.look(path));
  return { hasNetwork, sockets: sockets.filter(({ kind }) => kind === "file").map(({ real }) => real) };
}

/** The lines of `kevin_run`. */
async function runLines(survey: Survey, given: SandboxRequest, planPath: string): Promise<string[]> {
  const [home, launch] = [given.home, given.launch].map((path) => survey.look(path).real) as [string, string];
  watchSources(survey, home);
  if (!stat(join(home, LAYOUT.marker))) {
    throw new KevinError(`${home} is not a Kevin home. If the home has moved, run \`kevin init\` in it.`);
  }
  // A script in a linked folder can make git list any folder as a worktree.
  const link = [linkOf(launch)].find((link) => link?.home === home && !isWithin(launch, home));
  const settings = settingsOf(home, link !== undefined);
  const policy = buildPolicy(settings, { home, userHome: userHome() });
  const switches = sandboxSwitches(settings);
  const grants = given.grants.filter((grant) => grant !== "write" || switches.canWiden);
  const lines = [
    ...variableLines(policy, launch, link !== undefined),
    ...findProgram("kevin") ? [] : [`export PATH="$PATH":${shellWord(join(kevinRoot(), "bin"))}`],
    `set -- "\${kevin_shell:-${stat("/bin/bash") ? "/bin/bash" : "/bin/sh"}}" "$@"`,
  ];
  if (link ? !link.usesSandbox : !switches.isEnabled) return [...lines, 'exec "$@"'];

  const scratch = link ? [] : scratchFolders(survey);
  const bwrap = findBubblewrap(survey, [home, launch, "/tmp", ...policy.extraDirectories, ...scratch]);
  const problem = await sandboxProblem(bwrap);
  if (problem && (link || switches.isRequired)) throw new KevinError(problem);
  if (problem) {
    survey.distrust();
    return [...lines, 'exec "$@"'];
  }
  if (!link) lines.push(...cacheLines(scratch.at(-1)!));
  // Root's `tar` restores each file's owner, and fails in a user namespace, which has only one user.
  if (Deno.uid() === 0) lines.push('export TAR_OPTIONS="--no-same-owner ${TAR_OPTIONS-}"');

  const rules = link
    ? linkedRules(link, launch, policy.userHome)
    : homeRules(policy, { home, launch, grants }, scratch);
  const connections = connectionsOf(survey, policy, switches, link !== undefined || grants.includes("network"));
  if (Deno.build.os === "darwin") {
    const profile = seatbeltProfile(confine(survey, rules, home), connections);
    return [...lines, `exec ${commandLine([SANDBOX_EXEC, "-p", profile])} "$@"`];
  }
  rules.readOnly.push({ base: bwrap! });
  // A project's own programs make local sockets, so there they are hidden by path, and not refused.
  const allowsSockets = link !== undefined || connections.sockets.length > 0;
  rules.hidden.push(...[
    ...allowsSockets && connections.sockets !== "all" ? socketsToHide(survey, connections.sockets) : [],
    ...connections.hasNetwork && Deno.uid() !== 0 ? [SSH_INCLUDES] : [],
  ].map((base) => ({ base })));
  const place = { bwrap: bwrap!, planPath, home, userHome: realPath(policy.userHome) };
  const reach = { hasNetwork: connections.hasNetwork, allowsSockets };
  return [...lines, ...await bubblewrapLines(survey, place, confine(survey, rules, home), reach)];
}

/** Returns the plan for a request, and caches it at `path`. Throws when no command may run. */
export async function writePlan(request: SandboxRequest, path: string): Promise<string> {
  const survey = new Survey(`${path}.folders`);
  const lines = await runLines(survey, request, path);
  const isSameRequest = `[ "$kevin_root:$kevin_home" = ${shellWord(`${kevinRoot()}:${request.home}`)} ]`;
  const text = `kevin_is_current() {\n${isSameRequest} &&\n${survey.condition()}\n}\nkevin_run() {\n${
    lines.join("\n")
  }\n}\n`;
  ifAccessible(() => replaceFile(path, text, 0o600));
  return text;
}
