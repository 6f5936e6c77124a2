import type { PackActions } from "./pack.ts";

/** Loads a pack's `actions.ts`. This is apart from the manifests, so that no hook's bundle has any pack's code. */
export async function loadPack(name: string): Promise<PackActions> {
  return (await import(`./${name}/actions.ts`)).default;
}
