/** Runs a host's wired hooks and server as that host would, against a canary. @module */
import { join } from "path";
import { restoreAfterwards } from "../../home/derived_files.ts";
import { readText } from "../../home/files.ts";
import { bareHome } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { type ProgramResult, runProgram } from "../../home/run_program.ts";
import { clip, oneLine } from "../../home/text.ts";
import { type CheckupFinding, finding, type HookTrial } from "../../hosts/checkup.ts";
import { CHECKUPS } from "../../hosts/checkups.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../hosts/mod.ts";
import { SEEN_LESSONS } from "../../knowledge/cache.ts";
import { readPolicy } from "../../policy/policy.ts";
import { withIndexLock } from "../../recall/store.ts";
import { sessionFiles } from "../../sessions/mod.ts";
import { SEEN_NOTICES } from "../history/state.ts";
import { isPromptContextOn } from "../prompt_context/hook.ts";
import { type Canary, plantCanary } from "./canary.ts";
import { runCheck } from "./check.ts";
import { tryKevinSandbox } from "./sandbox_check.ts";

const REWIRE = "Run `kevin doctor --fix`. If that does not help, run Kevin's setup again.";
/** A name that no real session has. */
const PATIENT = "Quillifer Zandbrook";

interface Trial {
  root: string;
  host: HostName;
  canary: Canary;
  /** A temporary folder that replaces the hosts' own, so that no real transcript is touched. */
  scratch: string;
}

function failureText({ stderr, code }: ProgramResult): string {
  return clip(oneLine(stderr), 300) || `It exited ${code}.`;
}

function runHook({ root, host, scratch }: Trial, hook: HookTrial): Promise<ProgramResult> {
  const { argv, env, payload } = CHECKUPS[host].hook(root, hook);
  const folders = Object.fromEntries(HOST_NAMES.map((name) => [HOSTS[name].user.variable, join(scratch, name)]));
  return runProgram(argv, { cwd: root, env: { ...env, ...folders }, stdin: JSON.stringify(payload) });
}

async function guardProblem(trial: Trial): Promise<string | undefined> {
  const { isRefusal } = CHECKUPS[trial.host];
  const judge = (command: string): Promise<ProgramResult> =>
    runHook(trial, { hook: "guard", session: trial.canary.session, command });
  const [harmless, read] = [await judge("true"), await judge(`cat ${LAYOUT.keys}`)];
  if (harmless.code !== 0 || isRefusal(harmless)) {
    return `It blocks every command. ${harmless.stdout || failureText(harmless)}`;
  }
  if (!isRefusal(read)) return "It lets the agent read the secret store.";
}

async function captureProblem(trial: Trial): Promise<string | undefined> {
  const { root, host, canary, scratch } = trial;
  const session = { id: canary.session, cwd: root, prompt: `The doctor says ${canary.secret} to ${PATIENT} today.` };
  const transcript = CHECKUPS[host].writeTranscript(join(scratch, host), session);
  const ran = await runHook(trial, { hook: "session-capture", session: canary.session, transcript });
  const stored = sessionFiles(bareHome(root)).find(({ key }) => key.includes(canary.session));
  if (!stored) return `It stored nothing. ${failureText(ran)}`;
  if (readText(bareHome(root), stored.path)!.includes(canary.secret)) return "It stored a secret unredacted.";
}

async function startProblem(trial: Trial): Promise<string | undefined> {
  // Nobody reads the banner of this start, so what it shows must not count as seen.
  using _lessons = restoreAfterwards(bareHome(trial.root), SEEN_LESSONS);
  using _notices = restoreAfterwards(bareHome(trial.root), SEEN_NOTICES);
  const ran = await runHook(trial, { hook: "session-start", session: "next" });
  if (ran.stdout.includes(trial.canary.secret)) return "It gave the model a secret.";
  if (!ran.stdout.includes("The doctor says")) return `It did not hand over the last session. ${failureText(ran)}`;
}

async function promptProblem(trial: Trial, canRetry = true): Promise<string | undefined> {
  const prompt = `What did the doctor say to ${PATIENT}?`;
  const ran = await runHook(trial, { hook: "prompt-context", session: crypto.randomUUID(), prompt });
  if (ran.stdout.includes(trial.canary.secret)) return "It gave the model a secret.";
  if (!ran.stdout.includes(PATIENT) && isPromptContextOn(readPolicy(trial.root))) {
    // The hook adds nothing while a running server is writing the search index.
    if (canRetry) return await withIndexLock(bareHome(trial.root), () => promptProblem(trial, false));
    return `It did not add a session that bears on the prompt. ${failureText(ran)}`;
  }
}

async function serverProblem({ root, host, canary }: Trial): Promise<string | undefined> {
  const { argv, env } = CHECKUPS[host].server(root);
  const requests = [
    ["initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "doctor", version: "1" } }],
    ["tools/call", { name: "ping" }],
    ["tools/call", { name: "session_get", arguments: { id: canary.session } }],
  ].map(([method, params], id) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  const ran = await runProgram(argv, { cwd: root, env, stdin: requests.join("") });
  if (ran.stdout.includes(canary.secret)) return "It returned a secret.";
  if (!ran.stdout.includes(`"home":${JSON.stringify(root)}`)) {
    return `It does not answer for this home. ${failureText(ran)}`;
  }
}

async function checkSandbox({ root, host, canary }: Trial): Promise<CheckupFinding[]> {
  const { prefix, hidesSecrets } = CHECKUPS[host].sandbox!;
  const ran = await runProgram([...prefix, "sh", "-c", `cat ${LAYOUT.keys}; echo ran`], { cwd: root });
  if (hidesSecrets && ran.stdout.includes(canary.secret)) {
    return [finding("sandbox", "A script can read the secret store.", REWIRE)];
  }
  const fix = "Trust the home in the host, and check that this system allows unprivileged user namespaces.";
  return [finding("sandbox", !ran.stdout.endsWith("ran\n") && `It does not start. ${failureText(ran)}`, fix)];
}

/** One finding for each hook, the server and, when the host is installed, its sandbox. */
export function liveFindings(root: string, host: HostName, isInstalled: boolean): Promise<CheckupFinding[]> {
  return withLock(bareHome(root), "doctor", async () => {
    await using cleanup = new AsyncDisposableStack();
    const scratch = cleanup.adopt(
      Deno.realPathSync(Deno.makeTempDirSync()),
      (path) => Deno.removeSync(path, { recursive: true }),
    );
    const trial = { root, host, scratch, canary: cleanup.use(await plantCanary(bareHome(root))) };
    const findings: CheckupFinding[] = [];
    for (
      const [name, findProblem] of Object.entries({
        guard: guardProblem,
        "session-capture": captureProblem,
        "session-start": startProblem,
        "prompt-context": promptProblem,
        server: serverProblem,
      })
    ) {
      findings.push(finding(name, await findProblem(trial).catch((error: Error) => error.message), REWIRE));
    }
    if (isInstalled && CHECKUPS[host].sandbox) {
      findings.push(...await runCheck({ name: "sandbox", run: () => checkSandbox(trial) }));
    }
    if (isInstalled && HOSTS[host].kevinSandbox) findings.push(await tryKevinSandbox(root, trial.canary.secret));
    return findings;
  });
}
