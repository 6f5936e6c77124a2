/** Redaction's two error rates on outside text, and its cost as forgotten strings add up. @module */
import { globSync } from "node:fs";
import { rememberForgotten } from "../home/redaction/forgotten.ts";
import { loadRedactor, type Redact, redactShapes } from "../home/redaction/mod.ts";
import { scratchHome } from "../tests/support/home.ts";
import { type Bench, median, timed } from "./measure.ts";

const DIGITS = "0123456789";
const HEX = `${DIGITS}abcdef`;
const SMALL = "abcdefghijklmnopqrstuvwxyz";
const BASE62 = SMALL + SMALL.toUpperCase() + DIGITS;
const BASE64URL = `${BASE62}-_`;
const SAMPLES = 200;
/** A secret has survived if this many of its characters in a row are left. */
const REVEALING_LENGTH = 10;
/** The fields of a transcript that hold what was said, run or printed. */
const TEXT_FIELDS = ["text", "content", "message", "command", "cmd", "arguments", "input", "output", "stdout"];

let seed = 1;

function below(limit: number): number {
  seed = seed * 48271 % 0x7fffffff;
  return seed % limit;
}

const pick = <T>(items: ArrayLike<T>): T => items[below(items.length)]!;
const random = (alphabet: string, length: number): string => Array.from({ length }, () => pick(alphabet)).join("");
const password = (): string =>
  `${pick(["Plum", "otter", "Maple", "quartz"])}${below(100)}${random(BASE62, 2 + below(6))}`;

/** Each kind of secret, with the texts that it is planted as. `§` marks its place. */
const PLANTED: Record<string, { frames: string[]; makers: (() => string)[] }> = {
  "vendors' tokens": {
    frames: ["§"],
    makers: [
      () => `${random(DIGITS, 10)}:AA${random(BASE64URL, 33)}`,
      () => `AQ.${random(BASE64URL, 50)}`,
      () => `BSA${random(BASE64URL, 28)}`,
      () => `ABSK${random(`${BASE62}+/`, 128)}`,
      () => `xapp-1-A${random(DIGITS, 10)}-${random(DIGITS, 13)}-${random(HEX, 64)}`,
      () => `ghp_${random(BASE62, 36)}`,
      () => `dop_v1_${random(HEX, 64)}`,
      () => `sbp_${random(HEX, 40)}`,
      () => `re_${random(BASE62, 8)}_${random(BASE62, 24)}`,
      () => `nvapi-${random(BASE64URL, 64)}`,
    ],
  },
  "random tokens of no vendor, 32 to 64 characters": {
    frames: ["§"],
    makers: [BASE62, BASE64URL, `${BASE62}+/`, SMALL + DIGITS].map((set) => () => random(set, 32 + below(33))),
  },
  "keys after a name, 20 to 40 characters": {
    frames: ["SHOP_TOKEN=§", '{"api_key": "§"}', "the API key is §", "secret: §", "use this token §"],
    makers: [() => random(BASE62, 20 + below(21)), () => random(HEX, 32)],
  },
  "passwords": {
    frames: [
      "password: §",
      "the password for the NAS is §.",
      "Passwort: §",
      "密码：§。",
      "login ada password §",
      "DB_PASS=§",
    ],
    makers: [password],
  },
  "hexadecimal keys with no name, which look like hashes": { frames: ["§"], makers: [() => random(HEX, 32)] },
};

function stringsIn(value: unknown, fields?: string[], key = ""): string[] {
  if (typeof value === "string") return !fields || fields.includes(key) ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => stringsIn(item, fields, Array.isArray(value) ? key : name));
}

function ordinaryTexts(data: string): Record<string, string[]> {
  const whole = (path: string): unknown => JSON.parse(Deno.readTextFileSync(`${data}/${path}`));
  const lines = (path: string): unknown[] =>
    Deno.readTextFileSync(`${data}/${path}`).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const transcripts = globSync("transcripts/**/*.jsonl", { cwd: data }).sort().map(lines);
  return {
    "conversation turns": [
      ...stringsIn(whole("locomo/conversations-1-5.json"), ["text"]),
      ...stringsIn(whole("preferences.json")).filter((text) => text.includes(" ")),
    ],
    "shell commands": stringsIn(lines("commands.jsonl")),
    "texts from transcripts": [...new Set(stringsIn(transcripts, TEXT_FIELDS))],
  };
}

function survives(secret: string, redacted: string): boolean {
  const length = Math.min(REVEALING_LENGTH, secret.length);
  return [...secret.slice(length - 1)].some((_, at) => redacted.includes(secret.slice(at, at + length)));
}

async function errorRates(bench: Bench, texts: Record<string, string[]>): Promise<void> {
  for (const [kind, group] of Object.entries(texts)) {
    let altered = 0;
    for (const text of group) altered += Number(await redactShapes(text) !== text);
    bench.report(`${kind} altered, ${altered} of ${group.length}`, 100 * altered / group.length, "%");
  }
  const all = Object.values(texts).flat();
  for (const [kind, { frames, makers }] of Object.entries(PLANTED)) {
    const total = SAMPLES * makers.length;
    let kept = 0;
    for (let count = 0; count < total; count++) {
      const [secret, words] = [makers[count % makers.length]!(), pick(all).split(" ")];
      words.splice(below(words.length + 1), 0, pick(frames).replace("§", secret));
      kept += Number(survives(secret, await redactShapes(words.join(" "))));
    }
    bench.report(`${kind} kept, ${kept} of ${total}`, 100 * kept / total, "%");
  }
}

async function costOfForgetting(bench: Bench, texts: string[]): Promise<void> {
  await using home = await scratchHome();
  const redactors: Redact[] = [];
  for (let count = 0; count <= 100; count++) {
    if (count > 0) {
      await rememberForgotten(home.open(), `${random(SMALL, 2 + below(8))} ${random(SMALL, 2 + below(24))}`);
    }
    if ([0, 1, 100].includes(count)) redactors.push(await loadRedactor(home.open(), "store"));
  }
  const times = redactors.map((): number[] => []);
  for (let run = 0; run < 9; run++) {
    for (const [at, redact] of redactors.entries()) {
      times[at]!.push(
        await timed(async () => {
          for (const text of texts) await redact(text);
        }),
      );
    }
  }
  const [none, one, hundred] = times.map(median) as [number, number, number];
  bench.report("redacting conversation", none / (texts.join("").length / 1e6), "ms a MB");
  bench.report("… with 1 forgotten string", one / none, "x none");
  bench.report("… with 100", hundred / one, "x one", { atMost: 2 });
}

/** Measures what redaction wrongly removes, what it wrongly keeps, and what it costs. */
export default async function (bench: Bench): Promise<void> {
  if (!bench.data) return console.log("  Skipped: it needs --data.");
  const texts = ordinaryTexts(bench.data);
  await errorRates(bench, texts);
  await costOfForgetting(bench, texts["conversation turns"]!);
}
