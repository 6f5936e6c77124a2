/** The reconciler: `init`, `setup`, `upgrade`, packs and `doctor` all start from this one plan. @module */
import { dirname, join } from "path";
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { markerText, readMarker, requireKnownFormat } from "../../home/home.ts";
import { DEFAULT_AGENT } from "../../home/identity.ts";
import { FORMAT, LAYOUT } from "../../home/layout.ts";
import { kevinRoot, userHome } from "../../home/places.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../hosts/mod.ts";
import type { WiringInput } from "../../hosts/wiring.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { isEnabled } from "../../packs/enabled.ts";
import { PACKS } from "../../packs/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { ignoredFileWarnings } from "../../policy/settings_faults.ts";
import { unmatchedRuleWarnings } from "../../policy/unmatched_rules.ts";
import { listDigest } from "../../servers/entries.ts";
import { unaskedTools } from "../../servers/rules.ts";
import { readWiringState, type WiringState } from "../wiring_state.ts";
import { baseLayout, defaultPolicy, type Identity, packGrants, templates } from "./committed_files.ts";
import type { FoundPaths } from "./found_paths.ts";
import { areMergesSet } from "./git_merges.ts";
import { type Plan, planFile, willExist } from "./plan.ts";
import { plannedDigest, reconcile, removeObsolete } from "./reconcile.ts";
import { userSettings } from "./user_settings.ts";
import { wiringInput } from "./wiring_input.ts";

/** Options for a plan. With only `tools`, the plan keeps the home's current set-up. */
export interface PlanOptions {
  /** Every tool that Kevin has, for the rules that name them. */
  tools: readonly ToolSummary[];
  /** Hosts to wire, besides those that are wired already. */
  hosts?: HostName[];
  /** The values for any identity file that is missing. */
  identity?: Identity;
  /** The copy of Kevin that the hosts will run. The default is the last one, or the running one if that is gone. */
  kevin?: string;
  /** The PATH for the agent's shell, or `null` for the inherited one. The default is the last one. */
  searchPath?: string | null;
  /** Packs to turn on (`true`) or off (`false`). */
  packs?: Record<string, boolean>;
  /** Whether to update the templates and rules of an older Kevin. The migrations must already have run. */
  isUpgrade?: boolean;
  /** Whether to make the home a git repository if it is not one, which needs permission to run git. */
  makesRepository?: boolean;
  /** Whether to set up git's merges in the repository, which needs that permission too. */
  setsMerges?: boolean;
  /** The digest of the list of MCP servers, if the user has just seen all of it. */
  reviewedList?: string;
}

/** The identity of a home whose user gave none. */
export function defaultIdentity(user = "the user"): Identity {
  return { agent: DEFAULT_AGENT.name, emoji: DEFAULT_AGENT.emoji, user, timeZone: Temporal.Now.timeZoneId() };
}

/** Whether this version's templates may be applied: never over a newer version's, over older ones in an upgrade. */
function mayApplyTemplates(plan: Plan, { isUpgrade }: PlanOptions): boolean {
  const marker = readMarker(plan.root);
  if (!marker) return true;
  requireKnownFormat(plan.root, marker);
  if (marker.format < FORMAT && !isUpgrade) {
    throw new KevinError(`${plan.root} has the format of an older Kevin. Nothing was changed; run \`kevin upgrade\`.`);
  }
  const age = compareVersions(marker.version, VERSION);
  if (age > 0) plan.notes.push(`Kevin ${marker.version} last wrote this home. Update this machine's ${VERSION}.`);
  if (age < 0 && !isUpgrade) plan.notes.push(`This home is from Kevin ${marker.version}. Run \`kevin upgrade\`.`);
  return age === 0 || (age < 0 && isUpgrade === true);
}

async function planCommittedFiles(plan: Plan, options: PlanOptions, isCurrent: boolean): Promise<void> {
  const before = buildPolicy(userSettings(plan.root), { home: plan.root, userHome: userHome() });
  const grants = PACKS.flatMap((pack) => {
    const choice = options.packs?.[pack.name];
    if (choice !== undefined) return [packGrants(pack, choice ? "enabling" : "off")];
    return isCurrent ? [packGrants(pack, isEnabled(before, pack.name) ? "on" : "off")] : [];
  });
  const desired = [
    ...baseLayout(plan.root),
    ...isCurrent ? [defaultPolicy(options.tools), ...templates(options.identity ?? defaultIdentity())] : [],
    ...grants,
  ];
  for (const item of desired) {
    const isOtherVersionsBlock = item.kind === "block" && !isCurrent && stat(join(plan.root, item.path));
    if (!isOtherVersionsBlock) await reconcile(plan, item, LAYOUT.base);
  }
  if (isCurrent) await removeObsolete(plan, desired, LAYOUT.base);
}

/** Which hosts to wire, and to which copy of Kevin. */
type WiringTarget = Pick<WiringState, "hosts" | "kevin" | "searchPath" | "serverList">;

function wiringTarget(plan: Plan, options: PlanOptions, last: WiringState | undefined): WiringTarget {
  const hosts = HOST_NAMES.filter((host) => options.hosts?.includes(host) || last?.hosts.includes(host));
  const kevin = options.kevin ?? (last && willExist(plan, join(last.kevin, "dist/deno")) ? last.kevin : kevinRoot());
  const searchPath = options.searchPath === undefined
    ? last?.searchPath?.replace(`${last.kevin}/bin`, () => `${kevin}/bin`)
    : options.searchPath ?? undefined;
  // An older Kevin recorded no list, and `kevin upgrade` has yet to adopt the servers that it ran with.
  const serverList = options.reviewedList ?? last?.serverList ?? (last && listDigest(plan.root) ? undefined : "");
  return { hosts, kevin, searchPath, serverList };
}

function planWiringState(
  plan: Plan,
  { hosts, kevin, searchPath, serverList }: WiringTarget,
  home: string,
  policy: string,
  found?: FoundPaths,
  servers?: WiringState["servers"],
): void {
  const state: WiringState = { hosts, home, kevin, version: VERSION, policy, searchPath, serverList, servers, found };
  planFile(plan, LAYOUT.wiring, `${JSON.stringify(state, null, 2)}\n`);
}

/** The MCP servers that each host's wiring will have. It notes those that a host leaves out. */
function serversByHost(plan: Plan, hosts: HostName[], input: WiringInput): WiringState["servers"] {
  if (input.servers.length === 0) return undefined;
  return Object.fromEntries(hosts.map((host) => {
    const clashing = WIRINGS[host].clashingServers?.(input) ?? [];
    for (const name of clashing) plan.notes.push(`${HOSTS[host].title} keeps your own MCP server named ${name}.`);
    const wired = input.servers.filter(({ name }) => !clashing.includes(name));
    return [host, Object.fromEntries(wired.map((server) => [server.name, unaskedTools(server)]))];
  }));
}

async function planWiring(plan: Plan, target: WiringTarget, tools: readonly ToolSummary[]): Promise<void> {
  const { hosts, kevin, searchPath } = target;
  const input = wiringInput(plan, tools, kevin, searchPath, hosts);
  plan.notes.push(
    ...userSettings(plan.root, plan).flatMap(ignoredFileWarnings),
    ...unmatchedRuleWarnings(input.policy, input.tools),
  );
  const servers = serversByHost(plan, hosts, input);
  const desired = HOST_NAMES.flatMap((host) =>
    hosts.includes(host) ? WIRINGS[host].desiredItems(input) : WIRINGS[host].unwiredItems?.(input) ?? []
  );
  for (const item of desired) await reconcile(plan, item, LAYOUT.applied);
  await removeObsolete(plan, desired, LAYOUT.applied);
  planWiringState(plan, target, plan.root, await plannedDigest(plan), input.found, servers);
}

function planRepository(plan: Plan): void {
  // `git init` creates `.git/objects` last, and running it again completes a repository that was left half made.
  if (stat(join(plan.root, ".git/objects")) || stat(join(plan.root, ".git"))?.isFile) return;
  plan.changes.push({ kind: "repository", path: ".git" });
  let outer = dirname(plan.root);
  while (outer !== "/" && !stat(join(outer, ".git"))) outer = dirname(outer);
  if (outer !== "/") plan.notes.push(`The home gets a repository of its own. Have the one in ${outer} ignore it.`);
}

function planMerges(plan: Plan, { setsMerges, isUpgrade }: PlanOptions, kevin: string): void {
  if (!(setsMerges || isUpgrade) || !willExist(plan, join(plan.root, ".git")) || areMergesSet(plan.root, kevin)) return;
  const advice =
    "Run `kevin init` in a terminal, so that `git pull` merges by Kevin's rules. Until then it stops at conflicts.";
  if (setsMerges) plan.changes.push({ kind: "merges", path: ".git/config", kevin });
  else plan.notes.push(advice);
}

/** Plans the changes that bring the folder at `root`, a real path, to the desired state. Writes nothing. */
export async function planHome(root: string, options: PlanOptions): Promise<Plan> {
  const plan: Plan = { root, changes: [], notes: [] };
  const isCurrent = mayApplyTemplates(plan, options);
  const last = readWiringState(root);
  const target = wiringTarget(plan, options, last);
  // A new host is recorded first, with an empty digest, so that the next run still wires it if this one is killed.
  if (target.hosts.some((host) => !last?.hosts.includes(host))) planWiringState(plan, target, last?.home ?? root, "");
  if (options.makesRepository) planRepository(plan);
  planMerges(plan, options, target.kevin);
  await planCommittedFiles(plan, options, isCurrent);
  await planWiring(plan, target, options.tools);
  const marker = readMarker(root);
  if (isCurrent && (marker?.version !== VERSION || marker.format !== FORMAT)) {
    planFile(plan, LAYOUT.marker, markerText({ format: FORMAT, version: VERSION }));
  }
  return plan;
}
