/** What the plugin and the rest of Kevin must agree on. Every hook loads this file. @module */

/** The name that people usually give a project's config. It is left to the user. */
export const USERS_CONFIG = ".opencode/opencode.json";

/** The config that loads the plugin, and keeps every tool off. OpenCode reads it after the user's. */
export const CONFIG = ".opencode/opencode.jsonc";

/** What the plugin puts in that config's place. */
export const PLUGIN_SETTINGS = ".opencode/kevin.json";

/** Where OpenCode finds a home's skills. */
export const SKILL_FOLDER = ".agents/skills";

/** The names from which OpenCode loads settings or code, with no prompt, in the launch folder and those above it. */
export const LAUNCH_FILES: string[] = [".opencode", "opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc"];

/** OpenCode gives a server no id for a call, so the plugin sends one in this field of `_meta`. */
export const CALL_FIELD = "opencode/callId";

/** How the words start that the plugin puts before a command, so that OpenCode asks about it. */
export const ASK_VARIABLE = "$approval_";

/** Those words, at the start of a command. */
export const ASK_MARK = /^(?:\$approval_\w+; )+/;
