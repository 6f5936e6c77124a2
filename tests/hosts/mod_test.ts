import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { isWithin } from "../../home/disk.ts";
import { CHECKUPS } from "../../hosts/checkups.ts";
import { settingsFolder, transcriptFolders } from "../../hosts/manifest.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/mod.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { TURNS } from "../../hosts/turns.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { guardConfig } from "../../operations/guard/config.ts";
import { judge } from "../../policy/guard/judge.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { deriveFlags } from "../../setup/launch/role_flags.ts";
import { scratchHome } from "../support/home.ts";
import { REPOSITORY } from "../support/packages.ts";

Deno.test("every host has all of its parts, and the ignore list, denies, flags and guard cover its folders", async () => {
  await using home = await scratchHome({ wired: HOST_NAMES });
  const { policy } = home.open();
  const { deny } = JSON.parse(home.read(".claude/settings.json")).permissions;
  const { flags } = deriveFlags("mcp", policy);
  const serverMay = (access: string, path: string) =>
    flags.find((flag) => flag.startsWith(`--allow-${access}=`))!.split("=")[1]!.split(",")
      .some((granted) => isWithin(path, granted));
  // With no rules, a refusal can only come from the guard's own list of paths.
  const noRules = guardConfig(buildPolicy([], policy), HOST_NAMES[0]);
  const guardOnWrite = (path: string) =>
    judge({ kind: "files", cwd: home.root, tool: "Write", accesses: [{ use: "write", path }] }, noRules).decision;
  assert.equal(guardOnWrite("knowledge/note.md"), "pass");

  for (const name of HOST_NAMES) {
    const host = HOSTS[name];
    const parts = {
      hooks: [host.hooks, "sessionOf readToolCall refusalReply readStart startReply readCapture"],
      wiring: [WIRINGS[name], "desiredItems enforcement"],
      checkup: [CHECKUPS[name], "inspect hook isRefusal server writeTranscript"],
      transcript: [TRANSCRIPTS[name], "find isTranscriptName open recognises head reader timeOf"],
      turns: [TURNS[name], "readEvent readTurn subagentTurn"],
    };
    for (const [file, [part, methods]] of Object.entries(parts)) {
      for (const method of methods.split(" ")) {
        assert.equal(typeof part?.[method], "function", `${name} ${file} ${method}`);
      }
    }
    for (const path of WIRINGS[name].pluginFiles) assert(existsSync(join(REPOSITORY, path)), `${path} is missing`);

    for (const path of [...host.machinePaths, ...host.mayHoldKeys]) {
      const { code } = await home.machine.run(["git", "check-ignore", "--quiet", path], { cwd: home.root });
      assert.equal(code, 0, `git does not ignore ${path}`);
    }
    assert(host.wiringFolders.length > 0, `${name} has no wiring folder`);
    for (const folder of host.wiringFolders) {
      assert(deny.includes(`Edit(/${folder}/**)`), `no default rule denies ${folder}`);
      assert(serverMay("write", folder), `the server cannot write ${folder}`);
    }
    for (const folder of transcriptFolders(host)) assert(serverMay("read", folder), `the server cannot read ${folder}`);
    const protectedPaths = [
      ...[...host.wiringFolders, host.skillFolder].map((folder) => `${folder}/new.txt`),
      ...host.settingsFiles,
      ...host.user.settings.map((path) => join(settingsFolder(host), path)),
    ];
    for (const path of protectedPaths) {
      assert.equal(guardOnWrite(path), "deny", `the guard lets the agent write ${path}`);
    }
  }
});
