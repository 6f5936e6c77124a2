/** The embedding model, and where this machine keeps it. @module */
import { basename } from "path";
import { ifPresent, stat } from "../../home/disk.ts";
import { sha256 } from "../../home/hash.ts";
import { stateFolder } from "../../home/places.ts";

/** One file of the model. `path` is its place in the hub's repository. */
export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
}

/** Sentence Transformers' all-MiniLM-L6-v2 (Apache-2.0), with 8-bit weights. */
export const MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  weights: {
    path: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
  tokenizer: {
    path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
} as const;

export const MODEL_FILES: readonly ModelFile[] = [MODEL.tokenizer, MODEL.weights];

/** The command that fetches the model, repairs it and finishes the vectors. */
export const ENABLE_COMMAND = "`kevin pack enable meaning`";

/** The model's folder. All homes on the machine share it, and the agent cannot write there. */
export function modelFolder(): string {
  return `${stateFolder()}/models/${basename(MODEL.name)}`;
}

/** Where a file of the model is kept in a folder. */
export function pathIn(folder: string, file: ModelFile): string {
  return `${folder}/${basename(file.path)}`;
}

/** Whether a folder has each file of the model, intact or not. */
export function hasModel(folder: string = modelFolder()): boolean {
  return MODEL_FILES.every((file) => stat(pathIn(folder, file)));
}

/** The bytes at a path, if they are exactly this file of the model. */
export async function readIfIntact(path: string, file: ModelFile): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const bytes = ifPresent(() => Deno.statSync(path).size === file.bytes ? Deno.readFileSync(path) : undefined);
  return bytes && await sha256(bytes) === file.sha256 ? bytes : undefined;
}
