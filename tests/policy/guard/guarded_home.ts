/** A real home with secrets planted in it, in which the guard judges commands in this process. @module */
import assert from "assert";
import { resolve } from "path";
import { stateFolder, userHome as sharedUserHome } from "../../../home/places.ts";
import type { HostName } from "../../../hosts/mod.ts";
import { guardConfig } from "../../../operations/guard/config.ts";
import type { GuardConfig, Verdict } from "../../../policy/guard/call.ts";
import { judge } from "../../../policy/guard/judge.ts";
import { buildPolicy } from "../../../policy/policy.ts";
import { readSettingsFiles } from "../../../policy/settings.ts";
import { type ScratchHome, scratchHome } from "../../support/home.ts";

/** The host and the working directory for which a command is judged. */
export interface Where {
  host?: HostName;
  /** Relative to the home's root. */
  cwd?: string;
}

/** A home to judge commands in. */
export interface GuardedHome extends ScratchHome {
  setting(host?: HostName): GuardConfig;
  verdict(command: string, where?: Where): Verdict;
  /** Asserts one decision for every command. A string has one command a line, with `⏎` for a newline in it. */
  expect(decision: Verdict["decision"], commands: string | string[], where?: Where): void;
}

/** Splits a text that has one command a line. */
function commandsIn(text: string): string[] {
  return text.split("\n").map((line) => line.trim().replaceAll("⏎", "\n")).filter(Boolean);
}

/** Makes a home with keys in its store, `.env` files at its root and in `projects/app`, and links to some of them. */
export async function guardedHome(permissions: { deny?: string[]; ask?: string[] } = {}): Promise<GuardedHome> {
  const home = await scratchHome();
  const { userHome } = home.machine;
  const secrets = [
    ".state/secrets/.env",
    ".state/secrets/token.txt",
    ".env",
    ".envrc",
    ".env.local",
    "projects/app/.env",
  ];
  for (const path of secrets) home.write(path, "API_KEY=planted-secret-value\n");
  const others = [
    ".env.example",
    "knowledge/notes.md",
    "projects/app/main.py",
    "projects/site/index.js",
    "../repo/a.txt",
  ];
  for (const path of [...others, "../.config/kevin/.env", "../.local/share/kevin/bin/kevin"]) {
    home.write(path, "text\n");
  }
  Deno.mkdirSync(resolve(home.root, "links"));
  const links = {
    key: "../.env",
    store: "../.state/secrets",
    wiring: "../.claude",
    notes: "../knowledge",
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, resolve(home.root, "links", name));
  home.settings((settings) => {
    settings.permissions.deny.push(...permissions.deny ?? []);
    settings.permissions.ask.push(...permissions.ask ?? []);
  });

  const setting = (host: HostName = "claude"): GuardConfig => {
    const given = guardConfig(buildPolicy(readSettingsFiles(home.root), { home: home.root, userHome }), host);
    // Test files share one environment, so the paths derived from it are rewritten to this scratch machine's.
    const moved = (path: string): string =>
      path.replace(stateFolder(), `${userHome}/.local/state/kevin`).replace(sharedUserHome(), userHome);
    return { ...given, machinePaths: given.machinePaths.map(moved), machineSecrets: given.machineSecrets.map(moved) };
  };
  const verdictUnder = (given: GuardConfig, command: string, { cwd = "." }: Where): Verdict =>
    judge({ kind: "shell", command, cwd: resolve(home.root, cwd), leavesSandbox: false }, given);
  return {
    ...home,
    setting,
    verdict: (command, where = {}) => verdictUnder(setting(where.host), command, where),
    expect(decision, commands, where = {}): void {
      const given = setting(where.host);
      const wrong = (typeof commands === "string" ? commandsIn(commands) : commands).flatMap((command) => {
        const verdict = verdictUnder(given, command, where);
        return verdict.decision === decision
          ? []
          : [`${command}\n    ${verdict.decision}: ${verdict.reason.slice(0, 110)}`];
      });
      assert(wrong.length === 0, `Expected ${decision} for:\n${wrong.join("\n")}`);
    },
  };
}
