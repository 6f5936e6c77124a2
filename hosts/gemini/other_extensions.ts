/**
 * The restrictions in the user's other extensions. Gemini ranks them below every rule in Kevin's rules file, whose grants
 * would lift them, so that file repeats them.
 * @module
 */
import { join } from "path";
import { parse } from "toml";
import * as z from "zod";
import { entries, textOrEmpty } from "../../home/disk.ts";
import { type JsonObject, parseJson, textIn, valueAt } from "../../home/json_value.ts";
import { isEnabled, userFile } from "./user_files.ts";

const texts = z.union([z.string(), z.array(z.string())]);

/** Gemini discards a whole file if one rule does not fit this, so no other may get into Kevin's. */
const RULES_FILE = z.object({
  rule: z.array(z.object({
    toolName: texts,
    decision: z.enum(["allow", "deny", "ask_user"]),
    priority: z.int().min(0).max(999),
    subagent: z.string().min(1).optional(),
    mcpName: z.string().min(1).optional(),
    argsPattern: z.string().optional(),
    commandPrefix: texts.optional(),
    commandRegex: z.string().optional(),
    modes: z.array(z.enum(["default", "autoEdit", "yolo", "plan"])).optional(),
    interactive: z.boolean().optional(),
    toolAnnotations: z.record(z.string(), z.unknown()).optional(),
    denyMessage: z.string().optional(),
  })),
});

/** What `read` returns. Gemini also goes on without an extension or a file that it cannot read or parse. */
function orNone(read: () => JsonObject[]): JsonObject[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function rulesOf(installed: string, folder: string): JsonObject[] {
  const field = (path: string, key: string): string | undefined => textIn(valueAt(parseJson(textOrEmpty(path)), key));
  const origin = join(installed, ".gemini-extension-install.json");
  const root = field(origin, "type") === "link" ? field(origin, "source")! : installed;
  const name = field(join(root, "gemini-extension.json"), "name");
  if (!name || !isEnabled(name, folder)) return [];
  return entries(join(root, "policies")).filter(({ name }) => name.endsWith(".toml")).flatMap(({ name }) =>
    orNone(() => RULES_FILE.parse(parse(textOrEmpty(join(root, "policies", name)))).rule as JsonObject[])
  );
}

/** The deny and ask rules of the extensions that are on in a folder. Gemini ignores one that names the `yolo` mode. */
export function extensionRestrictions(folder: string): JsonObject[] {
  const extensions = userFile("extensions");
  return orNone(() => entries(extensions).flatMap(({ name }) => orNone(() => rulesOf(join(extensions, name), folder))))
    .filter(({ decision, modes }) => decision !== "allow" && ![modes].flat().includes("yolo"));
}
