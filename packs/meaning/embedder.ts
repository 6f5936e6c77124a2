/** Turns texts into vectors, through a worker that starts when it is first needed. @module */
import { KevinError } from "../../home/error.ts";
import { kevinRoot } from "../../home/places.ts";
import { hasModel, modelFolder } from "./model.ts";
import type { Vector } from "./vector.ts";
import type { WorkerReply, WorkerRequest } from "./worker.ts";

/** The model cannot run. The message is a clause that says why. */
export class ModelUnavailable extends KevinError {}

/** Disposing of it frees the model's memory. It loads the model again if it is used after that. */
export interface Embedder extends Disposable {
  embed(text: string): Promise<Vector>;
}

/** A server that is not being used gives the model's memory back after this long. */
const IDLE_MS = 600_000;

/** Throws unless the model's files are there. Their hashes are checked when they are loaded. */
export function requireModel(): void {
  if (!hasModel()) throw new ModelUnavailable("the model is not on this machine");
}

function startWorker(): Worker {
  requireModel();
  const url = new URL("file:///");
  url.pathname = `${kevinRoot()}/dist/meaning/main.js`.replace(/[%\\]/g, encodeURIComponent);
  return new Worker(url, { type: "module" });
}

/** An embedder with a thread of its own. It handles one text at a time, in the order of the calls. */
export function createEmbedder(): Embedder {
  let worker: Worker | undefined;
  let idle: ReturnType<typeof setTimeout> | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const stop = (): void => {
    clearTimeout(idle);
    worker?.terminate();
    worker = undefined;
  };
  const send = async (text: string): Promise<Vector> => {
    const request: WorkerRequest = { folder: modelFolder(), text };
    const { promise, resolve } = Promise.withResolvers<WorkerReply>();
    clearTimeout(idle);
    worker ??= startWorker();
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ problem: `the model's runtime failed (${event.message})` });
    };
    worker.postMessage(request);
    const reply = await promise;
    if ("problem" in reply) {
      stop();
      throw new ModelUnavailable(reply.problem);
    }
    Deno.unrefTimer(idle = setTimeout(stop, IDLE_MS));
    return reply.vector;
  };
  return {
    embed(text): Promise<Vector> {
      const vector = last.then(() => send(text));
      last = vector.catch(() => {});
      return vector;
    },
    [Symbol.dispose]: () => void last.then(stop),
  };
}
