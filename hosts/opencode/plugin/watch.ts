import { execFile } from "node:child_process";
import { parseJson, textIn, valueAt } from "../../../home/json_value.ts";
import type { Kevin } from "./kevin.ts";
import type { Host } from "./opencode.ts";

const TOAST_MS = 20_000;

/** Runs `bin/set-aside` from a turn's first command to its end. A linked folder has no `names`, and is not watched. */
export class Watch {
  /** The sessions that have run a command in this turn. */
  readonly #watched = new Set<string>();
  /** The steps run in order. */
  #last: Promise<string | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly host: Host,
    private readonly kevin: Kevin,
    private readonly home: string,
    private readonly names: string[] = [],
  ) {}

  /** Runs a step, shows the user what it renamed, and returns that note. */
  #run(step: string, session: string): Promise<string | undefined> {
    return this.#last = this.#last.then(async () => {
      const reply = await new Promise<string>((resolve) => {
        execFile(`${this.kevin.root}/bin/set-aside`, [step, this.home, ...this.names], (_, stdout) => resolve(stdout))
          .stdin!.on("error", () => {}).end(JSON.stringify({ session_id: session }));
      });
      const message = textIn(valueAt(parseJson(reply), "systemMessage"));
      if (!message) return undefined;
      this.host.client.tui.showToast({ body: { message, variant: "warning", duration: TOAST_MS } }).catch(() => {});
      return message;
    });
  }

  /** Notes the files that the home has, unless this turn has done so. */
  async beforeCommand(session: string): Promise<void> {
    if (this.names.length > 0 && !this.#watched.has(session)) {
      this.#watched.add(session);
      this.#run("start", session);
    }
    await this.#last;
  }

  /** Renames what the command has left, and returns a note for the model if there was any. */
  async afterCommand(session: string): Promise<string | undefined> {
    return this.#watched.has(session) ? await this.#run("check", session) : undefined;
  }

  /** Renames what a background job or an interrupted command has left. */
  endTurn(session: string): void {
    if (this.#watched.delete(session)) this.#run("end", session);
  }

  /** Ends every turn, and waits for that. */
  async close(): Promise<void> {
    for (const session of this.#watched) this.endTurn(session);
    await this.#last;
  }
}
