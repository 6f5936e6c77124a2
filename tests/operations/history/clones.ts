/** Clones of one home around a bare remote. They are copies of one template, which is much quicker than `kevin init`. @module */
import { cpSync } from "node:fs";
import { join } from "path";
import { ACTIONS, TOOLS } from "../../../actions.ts";
import { perform } from "../../../operations/perform.ts";
import { UsageError } from "../../../home/error.ts";
import { homeAt, type ScratchHome, scratchHome } from "../../support/home.ts";
import type { MachineOptions } from "../../support/machine.ts";
import { git } from "./git.ts";

/** A clone. `run` performs a command in this process, as a person with no terminal. */
export interface Clone extends ScratchHome {
  // deno-lint-ignore no-explicit-any
  run(command: string, input?: object, given?: { yes?: boolean; stdin?: string }): Promise<any>;
  /** What its commands have said before their results. */
  said: string[];
}

/** A way for a clone to take in the others' work and publish its own. */
export type Way = "sync" | "--rebase" | "--no-rebase";

export function cloneAt(home: ScratchHome): Clone {
  const said: string[] = [];
  return {
    ...home,
    said,
    run(command, input = {}, { yes = false, stdin = "" } = {}) {
      const terminal = {
        isInteractive: false,
        say: (text) => said.push(text),
        confirm: () => yes ? Promise.resolve(true) : Promise.reject(new UsageError("Pass --yes.")),
        askSecret: () => Promise.resolve(stdin),
        progress() {},
      };
      const given = { root: home.root, caller: "person", terminal, meta: {}, tools: () => Promise.resolve(TOOLS) };
      return perform(ACTIONS.find((action) => action.command === command)!, input, given);
    },
  };
}

/** Saves and syncs, with Kevin's command or with the user's own `git pull` and `git push`. */
export async function share(clone: Clone, way: Way = "sync"): Promise<void> {
  if (way === "sync") return void await clone.run("history sync");
  await clone.run("history save");
  await git(clone, "pull", way, "--no-edit");
  await git(clone, "push");
}

/** Makes a home, lets `prepare` fill it and pushes it. `clones` then gives a fresh remote with that many clones. */
export async function sharedHome(prepare: (home: Clone) => unknown, options: MachineOptions = {}) {
  const template = cloneAt(await scratchHome({ ...options, name: "template/home" }));
  const { machine } = template;
  await git(template, "init", "--quiet", "--bare", "--template=", "../remote.git");
  await git(template, "remote", "add", "origin", "../remote.git");
  await prepare(template);
  await template.run("history sync");
  let made = 0;
  return {
    template,
    clones(count = 2): Clone[] & Disposable {
      const folder = join(machine.userHome, `world-${made++}`);
      cpSync(join(template.root, "../remote.git"), join(folder, "remote.git"), { recursive: true });
      const filter = (path) => !/\.sample$|\/\.(agents|codex)$/.test(path);
      const clones = ["a", "b", "c"].slice(0, count).map((name) => {
        cpSync(template.root, join(folder, name), { recursive: true, filter });
        return cloneAt(homeAt(machine, join(folder, name)));
      });
      return Object.assign(clones, { [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }) });
    },
    [Symbol.asyncDispose]: template[Symbol.asyncDispose],
  };
}
