/** The meaning pack's model, for tests and benchmarks. @module */
import { join } from "path";
import { messageOf } from "../../home/error.ts";
import { fetchModel } from "../../packs/meaning/download.ts";
import { hasModel, MODEL } from "../../packs/meaning/model.ts";
import type { ScratchHome } from "./home.ts";
import { CACHE } from "./packages.ts";

export const TEST_MODEL: string = join(CACHE, "models", MODEL.revision);

/** Downloads the model unless it is in the cache, and says whether it is there now. It gives up on a silent hub. */
export async function fetchTestModel(): Promise<boolean> {
  try {
    await fetchModel(TEST_MODEL, { idleSeconds: 10 });
    return true;
  } catch (error) {
    console.error(messageOf(error).replace(/ Run `.*/, ""));
    return false;
  }
}

/** Turns the pack on as a person would, with the model from the cache, and waits for the vectors. */
export async function enableMeaning(home: ScratchHome): Promise<void> {
  await home.json(["pack", "enable", "meaning", "--from", TEST_MODEL]);
}

/** Declares a test that needs the model. Without it the test is skipped, with the reason; under `CI=true` it fails. */
export function testNeedingModel(name: string, fn: (t: Deno.TestContext) => Promise<void>): void {
  if (hasModel(TEST_MODEL)) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${MODEL.name} from huggingface.co)`,
    ignore: Deno.env.get("CI") !== "true",
    fn: () =>
      Promise.reject(new Error(`${MODEL.name} could not be downloaded. CI skips no test; let it reach the hub.`)),
  });
}
