/** Removes secrets and personal details from text, because a trace may be sent off this machine. @module */
import { basename } from "path";
import { userHome } from "../../../home/places.ts";
import type { Redact } from "../../../home/redaction/mod.ts";
import { REDACTED } from "../../../home/redaction/span.ts";

interface MachineIdentity {
  home: string;
  hostname: string;
}

/** Longer text is dropped whole, because cutting it before scrubbing could leave half a secret. */
const MAX_SCRUB_LENGTH = 256 * 1024;

// Each pattern is anchored at the start of a run, or bounded, so a scan is linear. Letters are given as ranges,
// because each `\p{L}` adds a third of a millisecond to every start.
const EMAIL = /(?<![\wÀ-ӿ.%+-])[\wÀ-ӿ.%+-]{1,128}@(?:[\wÀ-ӿ-]{1,63}\.){1,8}[A-Za-zÀ-ӿ]{2,24}/g;
const CARD = /(?<![\w.-])[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{1,7}|([ -])\d{6}\2\d{4,5})(?![\w-])/g;
const VARIABLES = /(?:^[ \t]{0,8}(?:export |declare -x )?[A-Z_][A-Z\d_]{0,63}=.*(?:\r?\n|$)){5,}/gm;
const HOME_PATH = /((?<![\w.])\/(?:home|Users)\/|\b[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})[\w.\u00C0-\uD7FF-]+/g;
const ROUTER_KEY = /(?<![\w-])sr-(?=[\w-]{0,40}\d)[\w-]{16,}/g;

function passesLuhn(text: string): boolean {
  const digits = [...text.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, at) => sum + (at % 2 ? (digit * 2) % 10 + +(digit > 4) : digit), 0) % 10 === 0;
}

function rulesFor({ home, hostname }: MachineIdentity): [RegExp, string][] {
  const whole = (pattern: string, after = "(?![\\w-])"): RegExp => new RegExp(`(?<![\\w-])${pattern}${after}`, "gi");
  const account = basename(home);
  const hosts = [hostname, hostname.split(".")[0]!].filter((name) => name.length > 2 && name !== "localhost");
  return [
    [EMAIL, "[email]"],
    [ROUTER_KEY, REDACTED],
    ...account === "" ? [] : [
      [whole(RegExp.escape(home)), "~"],
      [whole(RegExp.escape(account), "(?=@)"), "[user]"],
      // Claude Code names a project's folder for its path, with dashes.
      [new RegExp(`(?<=-(?:home|Users)-)${RegExp.escape(account.replace(/[^A-Za-z\d]/g, "-"))}\\b`, "g"), "[user]"],
    ] satisfies [RegExp, string][],
    [HOME_PATH, "$1[user]"],
    ...hosts.map((name): [RegExp, string] => [whole(RegExp.escape(name)), "[host]"]),
    [VARIABLES, "[variables]\n"],
  ];
}

/** Extends `redact` to email addresses, card numbers, environment listings, the account name and the host name. */
export function traceScrubber(
  redact: Redact,
  who: MachineIdentity = { home: userHome(), hostname: Deno.hostname() },
): Redact {
  const rules = rulesFor(who);
  return async (text) => {
    if (text.length > MAX_SCRUB_LENGTH) return "";
    return rules.reduce((rest, [pattern, placeholder]) => rest.replace(pattern, placeholder), await redact(text))
      .replace(CARD, (number) => passesLuhn(number) ? "[card]" : number).toWellFormed();
  };
}
