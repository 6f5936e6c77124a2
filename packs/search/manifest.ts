import type { Pack } from "../pack.ts";

/** The search pack. */
export const search: Pack = { name: "search", summary: "", tools: {}, keys: {}, powers: () => ({}) };
