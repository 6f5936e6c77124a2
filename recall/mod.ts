/** Search over all of a home's markdown, through an index that is derived from it. @module */
export { ALL_TIME, datesIn, type Period } from "./dates.ts";
export type { Hit } from "./hit.ts";
export { type RecallRequest, type RecallResult, searchMemory } from "./search.ts";
export { withCurrentIndex } from "./update.ts";
export type { RankedSearch, RankerSource, SecondRanker } from "./find.ts";
export { changeSecretsKeepingIndex, eraseIndex } from "./store.ts";
