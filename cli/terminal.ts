import { readStdin } from "../home/bounded_read.ts";
import { decode, writeAll } from "../home/disk.ts";
import { KevinError, UsageError } from "../home/error.ts";
import type { Terminal } from "../policy/action.ts";

const MAX_SECRET_BYTES = 64 * 1024;
const BAR_WIDTH = 24;

function writeLine(stream: typeof Deno.stdout | typeof Deno.stderr, text: string): void {
  try {
    writeAll(stream, `${text}\n`);
  } catch (error) {
    // The reader, such as `head`, has closed the pipe.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

/**
 * Writes a line to a stream. Control characters in users' text are dropped, so they cannot drive the terminal. A CR that
 * ends a line stays, because iCalendar needs it.
 */
export function show(stream: typeof Deno.stdout | typeof Deno.stderr, text: string): void {
  if (text !== "") writeLine(stream, text.replace(/(?![\n\t]|\r\n|\r$)\p{Cc}/gu, ""));
}

/** Prints one JSON value. */
export function showJson(value: unknown): void {
  writeLine(Deno.stdout, JSON.stringify(value));
}

function readPipedInput(maxBytes: number): string | undefined {
  if (Deno.stdin.isTerminal()) return undefined;
  const { bytes, isCut } = readStdin(maxBytes);
  if (isCut) throw new KevinError(`Standard input is over the limit of ${maxBytes} bytes.`);
  return decode(bytes, "standard input").replace(/^\uFEFF/, "");
}

async function prompt<T>(ask: (prompts: typeof import("@clack/prompts")) => Promise<T | symbol>): Promise<T> {
  const answer = await ask(await import("@clack/prompts"));
  if (typeof answer === "symbol") throw new KevinError("Cancelled.");
  return answer;
}

/** Reads a value without echo. A prompt library would end a pasted key at its first line end, and drop the rest. */
function readHidden(message: string): string {
  const [decoder, buffer] = [new TextDecoder(), new Uint8Array(MAX_SECRET_BYTES)];
  let typed = "";
  Deno.stdin.setRaw(true);
  try {
    // Asks the terminal to mark where a paste starts and ends.
    writeAll(Deno.stderr, `\x1b[?2004h${message} (hidden): `);
    const isPasting = (): boolean => typed.lastIndexOf("\x1b[200~") > typed.lastIndexOf("\x1b[201~");
    while (isPasting() || !/[\r\n]$/.test(typed)) {
      const count = Deno.stdin.readSync(buffer);
      typed += decoder.decode(buffer.subarray(0, count ?? 0), { stream: true });
      if (count === null || typed.includes("\x03") || typed.includes("\x04")) throw new KevinError("Cancelled.");
    }
  } finally {
    Deno.stdin.setRaw(false);
    writeAll(Deno.stderr, "\x1b[?2004l\n");
  }
  // deno-lint-ignore no-control-regex
  const keys = [...typed.replace(/\x1b[[O][\d;]*[~A-Z]|^[^]*\x15/g, "").replace(/\r\n?/g, "\n")];
  const kept: string[] = [];
  for (const key of keys) key === "\x7f" || key === "\b" ? kept.pop() : kept.push(key);
  return kept.join("");
}

/** The terminal of the person who typed the command. */
export function personTerminal({ yes, json }: { yes: boolean; json: boolean }): Terminal {
  const isInteractive = !yes && Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
  return {
    isInteractive,
    readInput: (maxBytes) => Promise.try(readPipedInput, maxBytes),
    say: (text) => show(json ? Deno.stderr : Deno.stdout, text),
    async confirm(message): Promise<boolean> {
      if (yes) return true;
      if (!isInteractive) {
        throw new UsageError(`${message} Nothing was changed: pass --yes to agree without a terminal.`);
      }
      return await prompt<boolean>(({ confirm }) => confirm({ message }));
    },
    async ask(message, fallback, check): Promise<string> {
      if (!isInteractive) return fallback;
      const validate = (answer?: string): string | undefined => check?.(answer?.trim() || fallback);
      const answer = await prompt<string>(({ text }) =>
        text({ message, placeholder: fallback, defaultValue: fallback, validate })
      );
      return answer.trim() || fallback;
    },
    askSecret: (message) =>
      Promise.try(() => readPipedInput(MAX_SECRET_BYTES)?.replace(/\r?\n$/, "") ?? readHidden(message)),
    progress(label, done, total): void {
      if (!Deno.stderr.isTerminal()) return;
      const bar = "█".repeat(Math.round(BAR_WIDTH * Math.min(1, done / (total || 1)))).padEnd(BAR_WIDTH, "░");
      writeAll(Deno.stderr, `\r\x1b[K${done < total ? `${label} ${bar} ${done}/${total}` : ""}`);
    },
  };
}
