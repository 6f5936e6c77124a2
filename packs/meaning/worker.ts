/**
 * Runs the model on a thread of its own, so that the server keeps answering. It is bundled apart from everything else,
 * and only `embedder.ts` starts it.
 * @module
 */
import { Tokenizer } from "@huggingface/tokenizers";
import type { Tensor } from "onnxruntime-web";
import { messageOf } from "../../home/error.ts";
import { MODEL, pathIn, readIfIntact } from "./model.ts";
import { DIMENSIONS, quantise, type Vector } from "./vector.ts";

/** A text to embed with the model in `folder`. */
export interface WorkerRequest {
  folder: string;
  text: string;
}

/** `problem` is a clause that says why there is no vector. */
export type WorkerReply = { vector: Vector } | { problem: string };

/** The model was trained on texts of up to this many tokens. */
const MAX_TOKENS = 128;

type Embed = (text: string) => Promise<Vector>;

async function loadModel(folder: string): Promise<Embed> {
  const weights = await readIfIntact(pathIn(folder, MODEL.weights), MODEL.weights);
  const vocabulary = await readIfIntact(pathIn(folder, MODEL.tokenizer), MODEL.tokenizer);
  if (!weights || !vocabulary) throw new Error("the model's files are damaged");
  const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {});
  // The runtime resolves URLs against `location.origin`, which is "null" in a worker that was started from a file.
  Object.defineProperty(globalThis, "location", { value: undefined });
  // @ts-types="onnxruntime-web"
  const { env, InferenceSession, Tensor } = await import("onnxruntime-web/wasm");
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = Deno.readFileSync(new URL("runtime.wasm", import.meta.url));
  env.logLevel = "fatal";
  const session = await InferenceSession.create(weights);
  env.wasm.wasmBinary = undefined;
  return async (text) => {
    const { ids: all } = tokenizer.encode(text);
    const ids = [...all.slice(0, -1).slice(0, MAX_TOKENS - 1), all.at(-1)!];
    const tensor = (values: number[]): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const sum = new Float32Array(DIMENSIONS);
    (states!.data as Float32Array).forEach((value, at) => sum[at % DIMENSIONS]! += value);
    return quantise(sum);
  };
}

const scope = self as unknown as Worker;
let model: Promise<Embed> | undefined;

scope.onmessage = async ({ data: { folder, text } }: MessageEvent<WorkerRequest>) => {
  const reply: WorkerReply = await (model ??= loadModel(folder)).then((embed) => embed(text))
    .then((vector) => ({ vector }), (error) => ({ problem: messageOf(error) }));
  scope.postMessage(reply);
};
