/** Where what is derived from notes, lessons and pages is kept. @module */
import { LAYOUT } from "../home/layout.ts";

/** The folder of every knowledge cache. */
export const KNOWLEDGE_CACHE = `${LAYOUT.cache}/knowledge`;

/** Holds a mark for each lesson that this machine's banner has shown. */
export const SEEN_LESSONS = `${LAYOUT.local}/seen_lessons.json`;
