/** Long runs of a few characters, which make a careless regular expression take quadratic time or worse. @module */
import assert from "assert";
import { type Parser, PARSERS } from "./parsers.ts";
import type { Scene } from "./scene.ts";

const LENGTH = 40_000;
/** Linear code needs a few milliseconds for the longer text. */
const NOTICED_MS = 120;

async function timed({ parse }: Parser, text: string): Promise<number> {
  const began = performance.now();
  await parse(text);
  return performance.now() - began;
}

/**
 * Whether eight times the text takes over thirty times as long, where a square would take sixty-four. It must do so
 * three times, and the longer text counts at its best and the shorter at its worst, so a busy machine cannot fail it.
 */
async function isOutOfProportion(parser: Parser, text: (length: number) => string): Promise<boolean> {
  let [long, short] = [Infinity, 0];
  for (let run = 0; run < 3; run++) {
    long = Math.min(long, await timed(parser, text(LENGTH)));
    if (long < NOTICED_MS) return false;
    short = Math.max(short, await timed(parser, text(LENGTH / 8)));
    if (long < short * 30) return false;
  }
  return true;
}

/** Feeds each parser runs of its own syntax: at the full size each piece alone, and at any size some mixtures. */
export const slowText: Scene = async (chance, size) => {
  const faults: string[] = [];
  let tried = 0;
  for (const [name, parser] of PARSERS) {
    const { frames, pieces } = parser;
    const mixture = () => Array.from({ length: 1 + chance.below(3) }, () => chance.pick(pieces)).join("");
    const cases = [
      ...frames.flatMap((frame) => (size < 100 ? [" ", "\n"] : pieces).map((unit) => [frame, unit] as const)),
      ...Array.from({ length: Math.ceil(size / 4) }, () => [chance.pick(frames), mixture()] as const),
    ];
    for (const [[before, after], unit] of cases) {
      const text = (length: number) => before + unit.repeat(length / unit.length) + after;
      const fault = await isOutOfProportion(parser, text).then((isSlow) => isSlow && "slow", String);
      if (fault) faults.push(`${name}, ${JSON.stringify([before, unit, after])}: ${fault}`);
      tried++;
    }
  }
  assert(faults.length === 0, faults.join("\n"));
  return { "texts tried": tried };
};
