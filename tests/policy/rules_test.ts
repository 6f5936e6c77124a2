import assert from "assert";
import * as fc from "fast-check";
import picomatch from "picomatch/posix.js";
import { globToRegExp } from "../../policy/path_rule.ts";
import { buildPolicy, pathDenial, toolDecision, toolRule } from "../../policy/policy.ts";
import { matchesCommand, parseRule } from "../../policy/rule.ts";
import { ignoredFileWarnings } from "../../policy/settings_faults.ts";
import { unmatchedRuleWarnings } from "../../policy/unmatched_rules.ts";

const anchors = { home: "/home/ada/k[1]", userHome: "/home/ada" };
const policyOf = (...values) => buildPolicy(values.map((value, index) => ({ source: `file${index}`, value })), anchors);

Deno.test("each Bash wildcard form matches as in Claude Code", () => {
  const table = [
    ["touch a *", ["touch a", "touch a b"], ["touch ab"]],
    ["mkdir:*", ["mkdir", "mkdir w"], ["mkdirs"]],
    ["git pu*", ["git push", "git pull -q"], ["git add"]],
    ["git * main", ["git push origin main"], ["git push", "git main"]],
    ["* --force", ["git push --force"], ["git push --force x"]],
    ["npm test", ["npm test"], ["npm test x"]],
    ["*", ["anything"], []],
  ];
  for (const [pattern, matched, missed] of table) {
    const rule = parseRule(`Bash(${pattern})`, "deny", "f");
    assert.deepEqual([...matched, ...missed].filter((command) => matchesCommand(rule, command)), matched, pattern);
  }
});

Deno.test("each path anchor means what it does in Claude Code", () => {
  const { home } = anchors;
  const table = [
    ["/d/**", [`${home}/d`, `${home}/d/x/y`], [`${home}/a/d/x`, "/d/x", `${home}/dd`]],
    ["~/d/**", ["/home/ada/d/x"], [`${home}/d/x`]],
    ["//d/**", ["/d/x"], [`${home}/d/x`]],
    ["d/**", [`${home}/d/x`, `${home}/a/d/x`], ["/d/x"]],
    ["./d/**", [`${home}/a/d/x`], []],
    ["*.pem", [`${home}/a/.k.pem`, `${home}/K.PEM`], ["/k.pem"]],
    ["/a/*.md", [`${home}/a/x.md`], [`${home}/a/b/x.md`]],
    ["/my (old) notes/*", [`${home}/my (old) notes/x`], [`${home}/my old notes/x`]],
    ["//**/.env", ["/.env", "/srv/a/.env"], ["/srv/a.env"]],
  ];
  for (const [pattern, denied, open] of table) {
    const policy = policyOf({ permissions: { deny: [`Read(${pattern})`] } });
    for (const access of ["read", "write"]) {
      assert.deepEqual([...denied, ...open].filter((path) => pathDenial(policy, path, access)), denied, pattern);
    }
  }
});

Deno.test("merging both files puts deny over ask over allow, and takes a variable from the local one", () => {
  const policy = policyOf(
    {
      permissions: { allow: ["mcp__plugin_agent-kevin_kevin"], deny: [toolRule("task_close")] },
      env: { A: "1", B: 2 },
    },
    {
      permissions: { ask: [toolRule("task_*")], additionalDirectories: ["~/code", "../docs"] },
      env: { A: "local" },
      sandbox: { filesystem: { denyWrite: ["./out"], denyRead: ["/srv/keys"] } },
    },
  );
  assert.deepEqual(["ping", "task_get", "task_close"].map((tool) => toolDecision(policy, tool)), [
    "allow",
    "ask",
    "deny",
  ]);
  assert.deepEqual(policy.env, { A: "local", B: "2" });
  assert.deepEqual(policy.extraDirectories, ["/home/ada/code", "/home/ada/docs"]);
  assert(pathDenial(policy, "/srv/keys/a", "read") && pathDenial(policy, `${anchors.home}/out/a`, "write"));
  assert(!pathDenial(policy, `${anchors.home}/out/a`, "read"));
});

Deno.test("a rule that matches nothing gets a warning, and a valid one does not", () => {
  const unmatched = [
    "Write(/a)",
    "mcp__kevin__ping",
    toolRule("pong"),
    "bash(ls)",
    "Bash(ls",
    "Read(/home/ada/x)",
    "Read(**/[!e]*)",
    "Bash(a:* b)",
  ];
  const valid = [
    "Edit(/a)",
    toolRule("p*"),
    "Read(//home/ada/x)",
    "Bash(ls:*)",
    "Write",
    "mcp__github",
    "WebFetch(domain:a.org)",
  ];
  const warnings = unmatchedRuleWarnings(policyOf({ permissions: { deny: [...unmatched, ...valid] } }), ["ping"]);
  assert.deepEqual(warnings.map((warning) => warning.split(" in file0")[0]), unmatched);
});

Deno.test("a fault that makes Claude Code ignore a settings file gets a warning", () => {
  const faults = (value, text) => ignoredFileWarnings({ source: "f", value, text }).join();
  assert.match(faults({ sandbox: { enabled: "yes" } }), /sandbox.enabled must be true or false/);
  assert.match(faults({ cleanupPeriodDays: 0 }), /cleanupPeriodDays/);
  assert.match(faults({}, '{\n"a": "//", // note\n}'), /line 2 has a comment/);
  assert.equal(faults({ env: { N: 1 }, other: 1 }, '\uFEFF{"a": "http://x,]\\" //"}'), "");
});

Deno.test("a glob compiles to the same expression as with picomatch's own entry point", () => {
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, flags: "is" };
  const piece = fc.constantFrom(..."*?[]{}()!\\/.-^$|+ a\n", "**", "**/", "/**", "*.", "[z-a]", "[a-z]", ".env");
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 8 }), (pieces) => {
      const glob = pieces.join("");
      assert.deepEqual(globToRegExp(glob), picomatch.makeRe(glob, options));
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("no text in a rule crashes or hangs the rule model", () => {
  const piece = fc.constantFrom(..."*?[]{}()!\\/.~:-^$|+ a\n", "**", "**/", "[z-a]", "..");
  const pattern = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(
      fc.constantFrom("Read", "Edit", "Bash", "mcp__a"),
      pattern,
      fc.jsonValue({ maxDepth: 2 }),
      (tool, text, junk) => {
        const policy = policyOf({
          permissions: { deny: [`${tool}(${text})`, "Read(/key)"], ask: junk },
          env: junk,
          sandbox: junk,
        });
        pathDenial(policy, `${anchors.home}/${"a".repeat(40)}/b`, "write");
        unmatchedRuleWarnings(policy, []);
        assert(pathDenial(policy, `${anchors.home}/key`, "read"));
      },
    ),
    { seed: 3, numRuns: 2000 },
  );
});
