/** What the dashboard's server and the command that started it say to each other, one line of JSON at a time. @module */
import type { Problem } from "../../dashboard/library/health.ts";
import type { Addresses } from "../../dashboard/server/serve.ts";

/** The work that the server's role does not let it do: the doctor's checks, those with its trials, and repair after a pull. */
export type Errand = "checks" | "trials" | "repair";

/** A line from the server. */
export type FromServer = Addresses | { error: string } | { id: number; errand: Errand };

/** The answer to an errand. */
export interface ToServer {
  id: number;
  findings: Problem[];
  error?: string;
}

/** The messages in a stream. */
export async function* messagesIn<T>(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<T> {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
  }
}
