import type { Pack } from "../pack.ts";

/** The github pack. */
export const github: Pack = { name: "github", summary: "", tools: {}, keys: {}, powers: () => ({}) };
