/** Starts a server as a host would, to see that it works and which tools it has. @module */
import { KevinError } from "../home/error.ts";
import { type Json, textIn, valueAt } from "../home/json_value.ts";
import { VERSION } from "../home/version.ts";
import type { Policy } from "../policy/policy.ts";
import { UNAUTHORIZED } from "./channel.ts";
import { wordsOf } from "./entries.ts";
import { type Launch, prepareLaunch } from "./launch.ts";
import { ServerSession, START_SECONDS } from "./session.ts";

const MAX_PAGES = 100;
/** Programs that download a server at its first start. Ending `npx` halfway leaves it unable to start it again. */
const DOWNLOADERS = /(^|\/)(npx|npm|pnpm|pnpx|yarn|bunx?|deno|uvx?|pipx|docker|podman|go|dnx)$/;
const DOWNLOAD_SECONDS = 300;

/** What starting a server showed. */
export interface Probe {
  /** Absent if it did not start, or waits for a sign-in. */
  tools?: string[];
  /** Why it did not start. */
  problem?: string;
  warning?: string;
  /** Set if it has no key and asks for a sign-in, which only a host can do. */
  needsSignIn?: true;
}

async function listTools(launch: Launch): Promise<string[]> {
  const seconds = DOWNLOADERS.test(wordsOf(launch.target)[0]!) ? DOWNLOAD_SECONDS : START_SECONDS;
  const session: ServerSession = new ServerSession(launch, {
    log: () => {},
    message: ({ id }) => id !== undefined && void session.send({ jsonrpc: "2.0", id, result: {} }),
  });
  // The server leads its own process group, which Ctrl-C does not reach.
  const interrupt = (): Promise<never> => session.close(0).then(() => Deno.exit(130));
  Deno.addSignalListener("SIGINT", interrupt);
  try {
    const clientInfo = { name: "kevin", version: VERSION };
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
    const { capabilities } = await session.start({ jsonrpc: "2.0", id: 0, method: "initialize", params }, seconds);
    await session.send({ jsonrpc: "2.0", method: "notifications/initialized" });
    const tools: Json[] = [];
    let hasMore = valueAt(capabilities, "tools") !== undefined;
    for (let id = 1, cursor: string | undefined; hasMore && id <= MAX_PAGES; id++) {
      const request = { jsonrpc: "2.0", id, method: "tools/list", params: { ...cursor && { cursor } } };
      const page = await session.result(request, START_SECONDS);
      tools.push(...[page.tools ?? []].flat());
      hasMore = (cursor = textIn(page.nextCursor)) !== undefined;
    }
    return tools.flatMap((tool) => textIn(valueAt(tool, "name")) ?? []);
  } finally {
    Deno.removeSignalListener("SIGINT", interrupt);
    await session.close(1000);
  }
}

/** Starts one of the home's servers, lists its tools and ends it. */
export async function probeServer(policy: Policy, name: string): Promise<Probe> {
  let launch: Launch | undefined;
  try {
    launch = prepareLaunch(policy, name);
    return { tools: await listTools(launch), warning: launch.warning };
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    const isKeyless = launch?.target.transport === "http" && Object.keys(launch.target.headers).length === 0;
    return isKeyless && error.message.startsWith(UNAUTHORIZED) ? { needsSignIn: true } : { problem: error.message };
  }
}
