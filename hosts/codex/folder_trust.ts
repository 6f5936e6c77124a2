/** Codex ignores a home's profile until the user's own config says that the folder is trusted. @module */
import { KevinError } from "../../home/error.ts";
import type { JsonObject } from "../../home/json.ts";
import { canonicalJson, removeEntry } from "../../home/merge/entries.ts";
import { editToml, parseToml } from "../../home/merge/toml_text.ts";
import type { FolderTrust } from "../wiring.ts";
import { trustLevel, userFile } from "./user_files.ts";

const NAME = "Codex's config.toml";

/** The settings in a text, or `undefined` when it is not valid TOML. */
function parsed(text: string): JsonObject | undefined {
  try {
    return parseToml(text, NAME);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** How Kevin records a home's trust for Codex, and takes it back. */
export const FOLDER_TRUST: FolderTrust = {
  file: () => userFile("config.toml"),
  addition(text, root): string | undefined {
    const level = trustLevel(parseToml(text, NAME), root);
    if (level === "trusted") return undefined;
    if (level !== undefined) throw new KevinError(`${NAME} marks it as ${level}.`);
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const table = `${gap}[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n`;
    const addition = text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table;
    if (!parsed(text + addition)) {
      throw new KevinError(`The projects in ${NAME} are laid out so that none can be added.`);
    }
    return addition;
  },
  async without(text, root, addition): Promise<string> {
    const wanted = parseToml(text, NAME);
    removeEntry(wanted, { kind: "value", path: ["projects", root, "trust_level"], value: "trusted" });
    // Codex edits this file too, so the added text is cut out only if that changes nothing else.
    const cut = text.replace(addition, "");
    return canonicalJson(parsed(cut)) === canonicalJson(wanted) ? cut : await editToml(text, wanted, NAME);
  },
};
