import type { Pack } from "../pack.ts";

/** The http pack. */
export const http: Pack = { name: "http", summary: "", tools: {}, keys: {}, powers: () => ({}) };
