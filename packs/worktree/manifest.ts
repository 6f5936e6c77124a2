import type { Pack } from "../pack.ts";

/** The worktree pack. */
export const worktree: Pack = { name: "worktree", summary: "", tools: {}, keys: {}, powers: () => ({}) };
