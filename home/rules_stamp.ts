/** Tells whether the rules that decide what Kevin may show have changed. A cache of the home's text is keyed on them. @module */
import { stat } from "./disk.ts";
import { fileStamp } from "./file_stamp.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Home } from "./home.ts";
import { LAYOUT } from "./layout.ts";
import { forgottenRecordPaths } from "./redaction/forgotten.ts";
import { isStoreVisible } from "./secrets.ts";
import { VERSION } from "./version.ts";

/** Each rule that can take text out of what Kevin shows, as text that differs when the rule does. */
export interface RuleStamps {
  /** The deny rules that this home was opened under. The settings on disk may be newer. */
  denies: string;
  /** The secret store, or `hidden` where it cannot be seen. A hash of its values would let someone check a guess. */
  secrets: string;
  forgotten: string;
}

/** The stamps one by one, for a cache that reacts differently to each. */
export function ruleStamps(home: Home): RuleStamps {
  const store = (): string =>
    [LAYOUT.keys, LAYOUT.account].map((path) => fileStamp(stat(`${home.root}/${path}`))).join();
  return {
    denies: fingerprint(home.readRules ?? ""),
    secrets: isStoreVisible(home) ? store() : "hidden",
    // Each record has a random name and never changes.
    forgotten: fingerprint(forgottenRecordPaths(home).join()),
  };
}

/** Text that differs when Kevin's version, the deny rules, the secret store or the forgotten strings do. */
export function rulesStamp(home: Home): string {
  return fingerprint([VERSION, ...Object.values(ruleStamps(home))].join(" "));
}
