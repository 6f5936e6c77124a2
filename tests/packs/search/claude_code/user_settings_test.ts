import assert from "assert";
import { parseObject } from "../../../../home/json.ts";
import {
  emptyContainersIn,
  withoutSearchEntries,
  withSearchEntries,
} from "../../../../packs/search/claude_code/user_settings.ts";
import type { Any } from "../web.ts";

const PROGRAM = "/home/ada/kevin/bin/kevin";
const install = (text: string, program = PROGRAM) => withSearchEntries(text, "settings.json", program);
const uninstall = (text: string, original = "{}") =>
  withoutSearchEntries(text, "settings.json", emptyContainersIn(original));

const MINE = { type: "command", command: "/usr/bin/mine search-hook" };
const FULL = {
  model: "成语",
  permissions: { allow: ["Bash(kevin search:*)", "Read"], deny: [] },
  hooks: { PreToolUse: [{ matcher: "Bash|PowerShell", hooks: [MINE] }], Stop: [{ hooks: [] }] },
};

Deno.test("install adds five hooks and three rules, and uninstall leaves the settings byte for byte", () => {
  const values = [
    {},
    FULL,
    { hooks: {} },
    { permissions: {}, hooks: { Stop: [], Notification: [] }, env: {} },
    { permissions: { allow: [] }, theme: "dark" },
  ];
  const layouts = values.flatMap((value) =>
    [undefined, 2, 4, "\t"].map((indent) => JSON.stringify(value, null, indent))
  );
  const texts = [
    ...layouts.flatMap((text) => [text, `${text}\n`, `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`]),
    ...[
      "",
      "\n",
      "{ }",
      "{\n}\n",
      '{\n  "hooks": {\n  },\n  "permissions": { "allow": [ ] }\n}',
      '{"a": 1.0, "b": "\\u00e9"}',
    ],
    '{\n  // Mine\n  "model": "opus", // too\n  "permissions": {\n    "allow": [\n      "Read", // why\n    ],\n  },\n}\n',
  ];
  for (const text of texts) {
    const installed = install(text);
    const { hooks, permissions } = parseObject(installed, "settings.json") as Any;
    assert.equal(JSON.stringify(hooks).match(/"timeout"/g)!.length, 5);
    assert.deepEqual(
      permissions.allow.slice(-3),
      [`'${PROGRAM}'`, `"${PROGRAM}"`, PROGRAM].map((spelling) => `Bash(${spelling} search --user --stdin:*)`),
    );
    assert.equal(install(installed), installed);
    assert.equal(uninstall(installed, text), text);
    assert.equal(uninstall(install(installed, "/opt/it's (new)/bin/kevin"), text), text);
  }
});

Deno.test("another copy's entries, and doubled ones, are replaced and never added to", () => {
  const once = JSON.parse(install("{}"));
  assert.deepEqual(JSON.parse(install(install("{}", "/old place/bin/kevin"))), once);
  const doubled = structuredClone(once);
  doubled.hooks.Stop.push(once.hooks.Stop[0]);
  doubled.permissions.allow.push(...once.permissions.allow);
  assert.deepEqual(JSON.parse(install(JSON.stringify(doubled))), once);
});

Deno.test("what the user added after the install stays, also in Kevin's own group", () => {
  const settings = JSON.parse(install("{}"));
  settings.hooks.PreToolUse[0].hooks.push(MINE);
  settings.permissions.allow.push("Read");
  const expected = { hooks: { PreToolUse: FULL.hooks.PreToolUse }, permissions: { allow: ["Read"] } };
  assert.deepEqual(JSON.parse(uninstall(JSON.stringify(settings))), expected);
  assert.deepEqual(JSON.parse(uninstall(install(JSON.stringify(settings), "/new/bin/kevin"))), expected);
});
