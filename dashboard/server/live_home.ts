/** Holds the server's picture of the home, keeps it current, and tells open pages when it changes. @module */
import { messageOf } from "../../home/error.ts";
import { yieldToCalls } from "../../home/foreground.ts";
import { isWatched, keepWatching } from "../../home/watch.ts";
import { openHome } from "../../policy/open_home.ts";
import { withCurrentIndex } from "../../recall/update.ts";
import { loadCurrentTasks } from "../../tasks/repeats/current_tasks.ts";
import { type Problem, redactProblem } from "../library/health.ts";
import { type Library, readCompileStatus, readLibrary } from "../library/library.ts";
import { readLinksOf } from "../library/links.ts";
import { namedItems } from "../library/search.ts";
import { summariseSessions } from "../library/sessions.ts";
import type { Checkup } from "../views/health.tsx";
import type { Services } from "./services.ts";

/** How often the home is looked at while a page is open. */
const TICK_MS = 250;
/** How long the watcher's silence is trusted. */
const SILENCE_MS = 30_000;
/** A count of what is to compile that takes longer than the first is put off, by at most the second. */
const [QUICK_COUNT_MS, MAX_COUNT_DELAY_MS] = [100, 10_000];
/** How many files the background work reads between two pauses. */
const BATCH = 50;

/** A home that is being served. */
export class LiveHome {
  /** Increases whenever a page might look different. */
  revision = 0;
  checkup: Checkup = { findings: [], isRunning: false, hasTrials: false };
  /** Settles once the search index has caught up with the files under the current rules. */
  indexed: Promise<unknown> = Promise.resolve();
  #library?: Library;
  #reading: Promise<unknown> = Promise.resolve();
  #checking: Promise<unknown> = Promise.resolve();
  #checkedAt = 0;
  /** The findings of the last quick checks, and those that the last trials added. */
  #quick: Problem[] = [];
  #trials?: Problem[];
  #sockets = new Set<WebSocket>();
  #isTicking = false;
  #countMs = 0;
  #countTimer?: ReturnType<typeof setTimeout>;
  /** When the documents were last listed, or 0 if the watcher has reported a change since. */
  #listedAt = 0;

  constructor(readonly root: string, readonly services: Services) {
    keepWatching(openHome(root), () => this.#listedAt = 0);
  }

  /**
   * The library under the policy as it is now. It has every change made before this call, unless it `trustsWatcher`,
   * which spares the disk the probe file by which that is made certain.
   */
  library(trustsWatcher = false): Promise<Library> {
    const reading = this.#reading.then(() => this.#read(trustsWatcher));
    this.#reading = reading.catch(() => {});
    return reading;
  }

  /** Runs the doctor, after any run that is under way. */
  check(withTrials: boolean): Promise<unknown> {
    this.#checkedAt = Date.now();
    return this.#checking = this.#checking.then(async () => {
      const before = this.checkup;
      this.checkup = { ...before, isRunning: true };
      this.#announce();
      const found = await this.services.doctor(withTrials);
      const library = await this.library();
      const findings = await Promise.all(found.map((one) => redactProblem(library, one)));
      const lacks = (some: Problem[], one: Problem): boolean =>
        !some.some(({ area, name }) => area === one.area && name === one.name);
      // The trials' findings stand until the settings change, or until they are run again.
      if (withTrials) this.#trials = findings.filter((one) => lacks(this.#quick, one));
      else this.#quick = findings;
      const kept = this.#trials?.filter((one) => lacks(findings, one)) ?? [];
      this.checkup = { findings: [...findings, ...kept], isRunning: false, hasTrials: this.#trials !== undefined };
    }).catch((error) => {
      const findings = [{ name: "doctor", status: "fail", detail: messageOf(error) } as const];
      this.checkup = { findings, isRunning: false, hasTrials: false };
    }).finally(() => {
      this.#checkedAt = Date.now();
      this.#announce();
    });
  }

  /** Runs the doctor's quick checks again, unless they ran within this many milliseconds. */
  checkIfOlderThan(ms: number): void {
    if (!this.checkup.isRunning && Date.now() - this.#checkedAt > ms) this.check(false);
  }

  /** Sends the revision to a page now, and at each change. */
  subscribe(socket: WebSocket): void {
    socket.onopen = () => {
      this.#sockets.add(socket);
      socket.send(`${this.revision}`);
      this.#tick();
    };
    socket.onclose = () => this.#sockets.delete(socket);
  }

  async #read(trustsWatcher: boolean): Promise<Library> {
    const [home, before] = [openHome(this.root), this.#library];
    const isQuiet = trustsWatcher && isWatched(home) && Date.now() - this.#listedAt < SILENCE_MS;
    if (!isQuiet) this.#listedAt = Date.now();
    const library = this.#library = await readLibrary(home, before, isQuiet);
    if (library === before) return library;
    namedItems(library);
    if (library.compileStamp !== before?.compileStamp) await this.#count(library);
    // This makes the next of a repeating task that was closed in an editor, as `kevin today` would.
    if (library.tasks !== before?.tasks) await loadCurrentTasks(home);
    this.#announce();
    if (library.settingsStamp !== before?.settingsStamp) {
      this.#trials = undefined;
      this.check(false);
    }
    if (library.rules !== before?.rules) {
      this.indexed = withCurrentIndex(library.home, { isBackground: true }, () => {}).catch(() => {}).then(() =>
        this.#announce()
      );
      this.indexed.then(() => this.#readAhead(library)).catch(() => {});
    }
    return library;
  }

  /** Counts what is to compile. Where that is slow, it waits until open pages have shown the change itself. */
  async #count(library: Library): Promise<void> {
    const count = async (): Promise<void> => {
      const started = performance.now();
      const status = await readCompileStatus(this.#library!);
      [this.#library!.compile, this.#countMs] = [status, performance.now() - started];
    };
    clearTimeout(this.#countTimer);
    if (!library.compile || this.#countMs < QUICK_COUNT_MS) return await count();
    const delay = Math.min(MAX_COUNT_DELAY_MS, 5 * this.#countMs);
    this.#countTimer = setTimeout(() => count().then(() => this.#announce(), () => {}), delay);
  }

  /** Reads what the timeline and the backlinks need, so that their first view is as quick as any other. */
  async #readAhead(library: Library): Promise<void> {
    const items = [...library.byPath.values()];
    for (let at = 0; at < items.length && library.rules === this.#library?.rules; at += BATCH) {
      const batch = items.slice(at, at + BATCH);
      await summariseSessions(library, batch.filter((item) => item.kind === "session"));
      await readLinksOf(library, batch.filter(({ kind }) => kind !== "session"));
      await yieldToCalls();
    }
  }

  async #tick(): Promise<void> {
    if (this.#isTicking) return;
    this.#isTicking = true;
    for (let failure = ""; this.#sockets.size > 0;) {
      // Pages also change when the home stops being readable, and when it is readable again.
      const latest = await this.library(true).then(() => "", messageOf);
      if (latest !== failure) this.#announce();
      failure = latest;
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    }
    this.#isTicking = false;
  }

  #announce(): void {
    this.revision++;
    for (const socket of this.#sockets) if (socket.readyState === WebSocket.OPEN) socket.send(`${this.revision}`);
  }
}
