import assert from "assert";
import { join } from "path";
import { scratchHome } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { git } from "./git.ts";

testNeeding(
  ["git"],
  "a shallow clone that starts at a merge logs all the work since, and merges a conflict copy",
  async () => {
    await using home = await scratchHome();
    home.write("knowledge/concepts/herbs.md", "- Basil\n");
    await home.tool("history_save");
    const side = (await git(home, "commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Side")).trim();
    await git(home, "merge", "--no-ff", "--no-edit", side);
    const merge = await git(home, "rev-parse", "HEAD");
    await home.tool("task_create", { project: "garden", title: "Water the basil" });
    await home.tool("history_save");

    // This leaves the repository as `git clone --depth` would.
    for (const parent of (await git(home, "rev-parse", `${merge.trim()}^@`)).trim().split("\n")) {
      Deno.removeSync(join(home.root, ".git/objects", parent.slice(0, 2), parent.slice(2)));
    }
    Deno.writeTextFileSync(join(home.root, ".git/shallow"), merge);
    assert.match((await home.kevin(["history", "log"])).stdout, /Added task ga-001 "Water the basil"/);
    home.write("knowledge/concepts/herbs (conflicted copy 2026-05-04).md", "- Basil\n- Mint\n");
    await home.tool("history_save");
    assert.equal(home.read("knowledge/concepts/herbs.md"), "- Basil\n- Mint\n");
  },
);
