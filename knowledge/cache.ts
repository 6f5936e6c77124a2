/** Where what is derived from notes, lessons and pages is kept. @module */
import { LAYOUT } from "../home/layout.ts";

/** The folder of every knowledge cache. */
export const KNOWLEDGE_CACHE = `${LAYOUT.cache}/knowledge`;

/** The working sets of the lessons and of the pages, by which a session's start sees what has changed. */
export const LESSON_SET = `${KNOWLEDGE_CACHE}/lesson-set.json`;
export const PAGE_SET = `${KNOWLEDGE_CACHE}/page-set.json`;

/** Holds a mark for each lesson that this machine's banner has shown. */
export const SEEN_LESSONS = `${LAYOUT.local}/seen_lessons.json`;

/** What the model has been sent in each run of the compile skill. */
export const COMPILE_RUNS = `${KNOWLEDGE_CACHE}/runs.json`;

/** The folder of the tasks that compiling has proposed. */
export const PROPOSALS = `${LAYOUT.local}/proposals`;
