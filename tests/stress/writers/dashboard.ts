/** Notes on a task, lessons and a page's lines, sent as the dashboard's forms send them. @module */
import { page } from "../../knowledge/material.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { Ledger, newToken, tokensUnder, type Writer } from "../ledger.ts";

export async function dashboardWriter(home: ScratchHome, chance: Chance): Promise<Writer> {
  const path = "knowledge/concepts/log.md";
  home.write(path, page("Log", "Seen:").content);
  const { id } = await home.tool("task_create", { project: "garden", title: "Weed" });
  const ledger = new Ledger();
  const check = () => ledger.check(tokensUnder(home, "(?:projects|knowledge/(?:concepts|raw/lessons))"), "the edits");
  return {
    next() {
      const token = newToken();
      const [command, input] = chance.pick<[string, object]>([
        ["task thread", { id, note: token }],
        ["lesson", { text: `Keep ${token}` }],
        ["pages edit", { path, old: "Seen:", new: `Seen:\n- ${token}` }],
      ]);
      return { name: "an edit in the dashboard", run: (door) => ledger.track([token], door.posted(command, input)) };
    },
    check,
    settle: (door) => door.typed("compile_status").then(check),
  };
}
