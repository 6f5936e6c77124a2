/** The pack's part in a search, and the server's work between searches. @module */
import { isFileError } from "../../home/disk.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { yieldToCalls } from "../../home/foreground.ts";
import type { Home } from "../../home/home.ts";
import { counted } from "../../home/text.ts";
import { openHome } from "../../policy/open_home.ts";
import { isDatabaseError } from "../../recall/database.ts";
import type { RankedSearch, SecondRanker } from "../../recall/mod.ts";
import { currentSources, type Sources } from "../../recall/sources.ts";
import { isEnabled } from "../enabled.ts";
import { blend } from "./blend.ts";
import { createEmbedder, ModelUnavailable, requireModel } from "./embedder.ts";
import { meaningPack } from "./manifest.ts";
import { ENABLE_COMMAND } from "./model.ts";
import { neighboursOf } from "./neighbours.ts";
import { textForModel } from "./question.ts";
import { isDamage, openStore, removeStore } from "./store.ts";
import { backlogOf, runBatch, type Update, withStoreLock } from "./update.ts";

/** A search first embeds what is new for up to this long. It leaves a larger backlog of sessions to the server. */
const [CATCH_UP_MS, MAX_BACKLOG] = [3000, 50];
/** When the server first looks for new text, how often after that, and how long it waits after a failure. */
const [FIRST_CHECK_MS, CHECK_MS, RETRY_MS] = [2000, 15_000, 120_000];

const embedder = createEmbedder();
let isServing = false;

function wordsOnly(error: unknown): string {
  if (error instanceof Deno.errors.NotCapable) {
    return "Searched by words only. Restart the session to search by meaning.";
  }
  const advice = error instanceof ModelUnavailable ? ` The user can run ${ENABLE_COMMAND} in a terminal.` : "";
  return `Searched by words only: ${messageOf(error).replace(/\.$/, "")}.${advice}`;
}

function isExpected(error: unknown): boolean {
  return error instanceof KevinError || isFileError(error) || isDatabaseError(error);
}

/** Where the vectors cannot be written, as in a read-only home, those that exist are searched. */
async function catchUp(home: Home): Promise<void> {
  const update: Update = { embedders: [embedder], maxBacklog: MAX_BACKLOG, finished: new Set() };
  const deadline = performance.now() + CATCH_UP_MS;
  try {
    while (await runBatch(home, update) > 0 && performance.now() < deadline);
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
}

async function rankByMeaning(home: Home, sources: Sources, search: RankedSearch): ReturnType<SecondRanker["rank"]> {
  const { question, found, scope } = search;
  requireModel();
  const text = textForModel(question, found);
  if (text === undefined) return { ranked: found.ranked };
  const vector = await embedder.embed(text);
  using store = openStore(home, "read");
  const { current, waiting } = backlogOf(home, store, sources);
  const lacking = waiting.filter(({ lacksVectors }) => lacksVectors).length;
  return {
    ranked: store
      ? blend(found, neighboursOf({ question: vector, scope, store, current }, found.ranked))
      : found.ranked,
    warning: lacking === 0
      ? undefined
      : `Searched ${
        counted(lacking, "file")
      } by words only. Vectors are made while a session is open, or by ${ENABLE_COMMAND}.`,
  };
}

/** Makes the pack's ranker for one search. */
export async function rankerFor(home: Home): Promise<SecondRanker> {
  await catchUp(home);
  const sources = await currentSources(home);
  return {
    rank: (search) =>
      rankByMeaning(home, sources, search).catch(async (error) => {
        if (!isExpected(error)) throw error;
        if (isDamage(error)) await withStoreLock(home, () => removeStore(home)).catch(() => {});
        return { ranked: search.found.ranked, warning: wordsOnly(error) };
      }),
    [Symbol.dispose]: () => isServing || embedder[Symbol.dispose](),
  };
}

/** Embeds new text in the background for as long as the server runs. Tool calls go first. */
export function keepUp({ root }: Home): void {
  isServing = true;
  const check = async (): Promise<void> => {
    const update: Update = { embedders: [embedder], pause: yieldToCalls, finished: new Set() };
    let wait = CHECK_MS;
    try {
      // The home is opened for each batch, since its rules may change during a long backlog.
      for (let home = openHome(root); isEnabled(home.policy, meaningPack.name); home = openHome(root)) {
        if (await runBatch(home, update) === 0) break;
      }
    } catch (error) {
      // The next search reports an expected failure.
      if (!isExpected(error)) console.error(messageOf(error));
      wait = RETRY_MS;
    }
    Deno.unrefTimer(setTimeout(check, wait));
  };
  Deno.unrefTimer(setTimeout(check, FIRST_CHECK_MS));
}
