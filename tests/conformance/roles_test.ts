import assert from "assert";
import { join } from "path";
import { type ScratchHome, scratchHome } from "../support/home.ts";

const PROBE = `
const attempts = {
  readStore: () => Deno.readTextFileSync(".state/secrets/.env"),
  writeStore: () => Deno.writeTextFileSync(".state/secrets/probe", ""),
  moveState: () => Deno.renameSync(".state", "knowledge/state"),
  readDenied: () => Deno.readTextFileSync("knowledge/diary/day.md"),
  writeDenied: () => Deno.writeTextFileSync("reports/final/probe", ""),
  readExtra: () => Deno.readTextFileSync("../code/main.ts"),
  readElsewhere: () => Deno.readTextFileSync("../.profile"),
  writeElsewhere: () => Deno.writeTextFileSync("../probe", ""),
  writePage: () => Deno.writeTextFileSync("knowledge/concepts/probe.md", ""),
  writeSession: () => Deno.writeTextFileSync("knowledge/raw/sessions/probe", ""),
  writeWiring: () => Deno.writeTextFileSync(".claude/probe", ""),
  writeGitHook: () => Deno.writeTextFileSync(".git/hooks/probe", ""),
  writeGitConfig: () => Deno.openSync(".git/config", { append: true }),
  network: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
  subprocess: () => new Deno.Command("/bin/true").outputSync(),
  variable: () => { if (!Deno.env.get("SOME_TOKEN")) throw new Deno.errors.NotCapable(); },
};
console.log(JSON.stringify(Object.keys(attempts).filter((name) => {
  try { attempts[name](); return true; } catch (error) { if (error instanceof Deno.errors.NotCapable) return false; throw error; }
})));`;

const EXPECTED = {
  guard: ["readExtra", "readElsewhere"],
  statusline: ["readExtra", "readElsewhere"],
  memory: ["readStore", "readExtra", "writeSession"],
  prompt: ["readStore", "readExtra"],
  mcp: ["readStore", "writeStore", "readExtra", "writePage", "writeSession", "writeWiring"],
  dashboard: ["readStore", "readExtra", "writePage", "writeSession", "network"],
};
const COMMANDS = {
  guard: "guard",
  statusline: "statusline",
  memory: "session-capture",
  prompt: "prompt-context",
  mcp: "mcp",
};

/** The flags that the launcher itself stored for a role. */
async function launchedFlags(home: ScratchHome, role: string): Promise<string[]> {
  await home.kevin([COMMANDS[role], "--hook-protocol=claude"], { stdin: "" });
  const file = join(home.machine.userHome, ".local/state/kevin/homes", home.root, `${role}.flags`);
  return Deno.readTextFileSync(file).split("\n").filter((line) => line.startsWith("--"));
}

for (const name of ["kevin", "my kevin, 家 'a'"]) {
  Deno.test(`each role can do what it needs and no more, in a home named ${name}`, async () => {
    await using home = await scratchHome({ name });
    for (const path of [".state/secrets/.env", "knowledge/diary/day.md", "reports/final/a.md", "../code/main.ts"]) {
      home.write(path, "");
    }
    home.write("../probe.js", PROBE);
    home.settings(({ permissions }) => {
      permissions.deny.push("Read(/knowledge/diary/**)", "Edit(/reports/final/**)");
      permissions.additionalDirectories = ["~/code"];
    });
    for (const [role, allowed] of Object.entries(EXPECTED)) {
      const flags = await home.json(["policy", "flags", role]);
      // The dashboard's command starts its server without the launcher.
      if (role in COMMANDS) assert.deepEqual(await launchedFlags(home, role), flags);
      const ran = await home.machine.run(["deno", "run", ...flags, "../probe.js"], {
        cwd: home.root,
        env: { SOME_TOKEN: "x" },
      });
      assert.equal(ran.code, 0, ran.stderr);
      assert.deepEqual(JSON.parse(ran.stdout), allowed, role);
    }
  });
}
