/** The record of sessions, one markdown file each. @module */
export { forgetSession, rewriteSession } from "./edit.ts";
export { type SessionFile, sessionFiles } from "./names.ts";
export { findSession, listSessions, readSession } from "./read.ts";
export { isEcho, newText } from "./retelling.ts";
export { endedAt, type Session, type SessionHeader, type Turn } from "./session.ts";
