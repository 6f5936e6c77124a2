/** The reconciler: `init`, `setup`, `upgrade`, packs and `doctor` all start from this one plan. @module */
import { dirname, join } from "path";
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { markerText, readMarker, requireKnownFormat } from "../../home/home.ts";
import { DEFAULT_AGENT } from "../../home/identity.ts";
import { FORMAT, LAYOUT } from "../../home/layout.ts";
import { kevinRoot, userHome } from "../../home/places.ts";
import { compareVersions, VERSION } from "../../home/version.ts";
import { HOST_NAMES, type HostName } from "../../hosts/mod.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { isEnabled } from "../../packs/enabled.ts";
import { PACKS } from "../../packs/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { voidingFaults } from "../../policy/settings_faults.ts";
import { idleRules } from "../../policy/unmatched_rules.ts";
import { policyDigest, readWiringState, WIRING_STATE, type WiringState } from "../wiring_state.ts";
import { defaultPolicy, groundwork, type Identity, packGrants, templates } from "./committed_files.ts";
import { type Plan, planFile, willExist } from "./plan.ts";
import { plannedSettings, reconcile, retire } from "./reconcile.ts";
import { userSettings } from "./user_settings.ts";
import { wiringInput } from "./wiring_input.ts";

/** How a plan differs from keeping the home as it is set up. */
export interface PlanOptions {
  /** Every tool that Kevin has, for the rules that name them. */
  tools: readonly ToolSummary[];
  /** Hosts to wire, besides those that are wired already. */
  hosts?: HostName[];
  /** For the identity files, where they are missing. */
  identity?: Identity;
  /** The copy of Kevin to point the hosts at. By default as it was, or the running one if that is gone. */
  kevin?: string;
  /** The PATH for the agent's shell, or `null` for the inherited one. By default as it was. */
  searchPath?: string | null;
  /** Packs to turn on (`true`) or off (`false`). */
  packs?: Record<string, boolean>;
  /** Brings the templates and rules of an older Kevin up to this one. Its migrations must have run. */
  isUpgrade?: boolean;
  /** Makes the home a git repository if it is not one, which takes a subprocess. */
  makesRepository?: boolean;
}

/** The identity of a home whose user gave none. */
export function defaultIdentity(user = "the user"): Identity {
  return { agent: DEFAULT_AGENT.name, emoji: DEFAULT_AGENT.emoji, user, timeZone: Temporal.Now.timeZoneId() };
}

/** Whether this Kevin's templates may be applied: going back would undo a newer one's, and going on is an upgrade. */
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

async function planPortable(plan: Plan, options: PlanOptions, isCurrent: boolean): Promise<void> {
  const before = buildPolicy(userSettings(plan.root), { home: plan.root, userHome: userHome() });
  const grants = PACKS.flatMap((pack) => {
    const choice = options.packs?.[pack.name];
    if (choice !== undefined) return [packGrants(pack, choice ? "enabling" : "off")];
    return isCurrent ? [packGrants(pack, isEnabled(before, pack.name) ? "on" : "off")] : [];
  });
  const wanted = [
    ...groundwork(),
    ...isCurrent ? [defaultPolicy(options.tools), ...templates(options.identity ?? defaultIdentity())] : [],
    ...grants,
  ];
  for (const item of wanted) {
    const isOthersBlock = item.kind === "block" && !isCurrent && stat(join(plan.root, item.path));
    if (!isOthersBlock) await reconcile(plan, item, LAYOUT.base);
  }
  if (isCurrent) await retire(plan, wanted, LAYOUT.base);
}

/** Which hosts to wire, and to which copy of Kevin. */
type Target = Pick<WiringState, "hosts" | "kevin" | "searchPath">;

function targetOf(plan: Plan, options: PlanOptions, last: WiringState | undefined): Target {
  const hosts = HOST_NAMES.filter((host) => options.hosts?.includes(host) || last?.hosts.includes(host));
  const kevin = options.kevin ?? (last && willExist(plan, join(last.kevin, "dist/deno")) ? last.kevin : kevinRoot());
  const searchPath = options.searchPath === undefined
    ? last?.searchPath?.replace(`${last.kevin}/bin`, () => `${kevin}/bin`)
    : options.searchPath ?? undefined;
  return { hosts, kevin, searchPath };
}

function planState(plan: Plan, { hosts, kevin, searchPath }: Target, home: string, policy: string): void {
  const state: WiringState = { hosts, home, kevin, version: VERSION, policy, searchPath };
  planFile(plan, WIRING_STATE, `${JSON.stringify(state, null, 2)}\n`);
}

async function planWiring(plan: Plan, target: Target, tools: readonly ToolSummary[]): Promise<void> {
  const { hosts, kevin, searchPath } = target;
  const input = wiringInput(plan, tools, kevin, searchPath);
  plan.notes.push(...userSettings(plan.root, plan).flatMap(voidingFaults), ...idleRules(input.policy, input.tools));
  const wanted = hosts.flatMap((host) => WIRINGS[host].wanted(input));
  for (const item of wanted) await reconcile(plan, item, LAYOUT.applied);
  await retire(plan, wanted, LAYOUT.applied);
  const policy = await policyDigest(SETTINGS_FILES.map((source) => ({ source, value: plannedSettings(plan, source) })));
  planState(plan, target, plan.root, policy);
}

function planRepository(plan: Plan): void {
  // `git init` makes this folder last, and finishes a repository that it was killed in.
  if (stat(join(plan.root, ".git/objects")) || stat(join(plan.root, ".git"))?.isFile) return;
  plan.changes.push({ kind: "repository", path: ".git" });
  let outer = dirname(plan.root);
  while (outer !== "/" && !stat(join(outer, ".git"))) outer = dirname(outer);
  if (outer !== "/") plan.notes.push(`The home gets a repository of its own. Have the one in ${outer} ignore it.`);
}

/** The changes that would bring the folder at `root`, a real path, to the home that Kevin wants. Writes nothing. */
export async function planHome(root: string, options: PlanOptions): Promise<Plan> {
  const plan: Plan = { root, changes: [], notes: [] };
  const isCurrent = mayApplyTemplates(plan, options);
  const last = readWiringState(root);
  const target = targetOf(plan, options, last);
  // A new host is recorded first, as stale, so that the run after a kill still wires it.
  if (target.hosts.some((host) => !last?.hosts.includes(host))) planState(plan, target, last?.home ?? root, "");
  if (options.makesRepository) planRepository(plan);
  await planPortable(plan, options, isCurrent);
  await planWiring(plan, target, options.tools);
  const marker = readMarker(root);
  if (isCurrent && (marker?.version !== VERSION || marker.format !== FORMAT)) {
    planFile(plan, LAYOUT.marker, markerText({ format: FORMAT, version: VERSION }));
  }
  return plan;
}
