import assert from "assert";
import { ACTIONS } from "../../actions.ts";
import { readInput } from "../../cli/fields.ts";
import { commandHelp } from "../../cli/help.ts";
import { UsageError } from "../../home/error.ts";

const read = (command, ...args) =>
  readInput(ACTIONS.find((action) => action.command === command), [...command.split(" "), ...args]);

Deno.test("what is typed becomes the action's input, and text stays text", () => {
  assert.deepEqual(read("recall", "the", "old", "--limit", "3", "plan", "--json"), { query: "the old plan", limit: 3 });
  assert.deepEqual(read("capture", "- the hay", "--title", "-5 degrees"), { text: "- the hay", title: "-5 degrees" });
  assert.deepEqual(read("task query", "--status", "open", "--status", "done,active"), {
    status: ["open", "done", "active"],
  });
  assert.deepEqual(read("task update", "a", "--checklist", "Buy milk, eggs"), {
    id: "a",
    checklist: ["Buy milk, eggs"],
  });
  assert.deepEqual(read("lesson", "--", "--force", "007"), { text: "--force 007" });
  assert.deepEqual(read("import", "a,b", "c", "--dry-run"), { paths: ["a,b", "c"], dry_run: true });
  assert.deepEqual(read("task update", "a-001", "--labels", "x, y", "--labels=z", "--due", ""), {
    id: "a-001",
    labels: ["x", "y", "z"],
    due: "",
  });
});

Deno.test("wrong usage is refused without repeating a value", () => {
  const wrong = [["task get"], ["task get", "a", "hunter2"], ["task create", "--project", "hunter2"], [
    "secret set",
    "A",
    "--value=hunter2",
  ], ["compile write", "i", "--pages", "hunter2"]];
  for (const args of wrong) {
    assert.throws(
      () => read(...args),
      (error) => error instanceof UsageError && !error.message.includes("hunter2"),
      args.join(" "),
    );
  }
});

Deno.test("an option that is given twice is used twice, or refused", () => {
  assert.deepEqual(read("import", "--project", "a,b", "--project=c"), { project: ["a,b", "c"] });
  for (const option of ["--due", "--home", "--title"]) {
    assert.throws(
      () => read("task update", "a", option, "x", option, "y"),
      new RegExp(`${option} is given more than once`),
    );
  }
});

Deno.test("`lesson --project` with no name stands for this folder's project", () => {
  assert.deepEqual(read("lesson", "Be brief", "--project"), { text: "Be brief", project: "." });
  assert.deepEqual(read("lesson", "--project", "--pin", "Be brief"), { text: "Be brief", project: ".", pin: true });
  assert.deepEqual(read("lesson", "--project", "api", "--", "--project"), { text: "--project", project: "api" });
});

Deno.test("each command's help names all of its fields", () => {
  for (const action of ACTIONS.filter(({ command }) => command)) {
    const help = commandHelp(action).replaceAll("-", "_");
    for (const key of Object.keys(action.input.shape)) assert(help.includes(key), `${action.command}: ${key}`);
  }
});
