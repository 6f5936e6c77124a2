/** What the user is shown of a home's servers. It never has a key in it. @module */
import { KevinError } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { shapedSecrets } from "../../home/redaction/shapes.ts";
import { spellingsOfSecret, storedSecrets } from "../../home/redaction/stored.ts";
import { isStoreVisible, readSecrets } from "../../home/secrets.ts";
import { readBindings } from "../../servers/bindings.ts";
import {
  describeTarget,
  readServerList,
  REFERENCE,
  referencesOf,
  settingsOf,
  type Target,
  visible,
  wordsOf,
} from "../../servers/entries.ts";
import { requireBound } from "../../servers/launch.ts";
import { scrubText } from "../../servers/scrub.ts";

/** One entry of the list, and whether it may run on this machine. */
export interface ServerStatus {
  name: string;
  /** Its command or address, with its variables or headers. */
  runs: string;
  /** The names of the keys that are bound to it. */
  secrets: string[];
  /** Why it does not run, and the way out. */
  problem?: string;
}

/** The keys that are written out in a target, where the agent and git can read them. */
export function writtenKeys(root: string, target: Target): string[] {
  const settings = Object.entries(settingsOf(target));
  const named = settings.filter(([name, value]) =>
    !value.match(REFERENCE) && isCredential(name.replaceAll("-", "_"), value)
  );
  const text = [...wordsOf(target), ...settings.map(([, value]) => value)].join(" ").replace(REFERENCE, "$2");
  const stored = isStoreVisible(bareHome(root)) ? storedSecrets(bareHome(root)) : [];
  return [
    ...named.flatMap(spellingsOfSecret),
    ...shapedSecrets(text).map(([start, end]) => text.slice(start, end)),
    ...stored.filter((secret) => scrubText(text, [secret]) !== text),
  ];
}

/**
 * A target on one line. The user judges an entry by this, so only a single word is ever hidden as a key: an entry must
 * not be able to hide a command.
 */
export function shownTarget(root: string, target: Target): string {
  const words = writtenKeys(root, target).flatMap((key) => key.split(/\s+/).filter(({ length }) => length > 6));
  return scrubText(describeTarget(target), words);
}

/** The names of the stored keys that a target refers to. */
export function storedKeysNamed(root: string, target: Target): string[] {
  const store = isStoreVisible(bareHome(root)) ? readSecrets(bareHome(root)) : new Map();
  return referencesOf(target).filter((name) => store.has(name));
}

function whyNotBound(root: string, name: string): string | undefined {
  try {
    requireBound(root, name);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return error.message;
  }
}

/** The status of each of a home's servers. Throws if the list cannot be read. */
export function listServers(root: string): ServerStatus[] {
  const [{ entries, problem }, bindings] = [readServerList(root), readBindings(root)];
  if (problem) throw new KevinError(problem);
  return entries.map(({ key, name, target, problem }) => {
    if (!target) return { name: visible(key), runs: "", secrets: [], problem };
    const why = whyNotBound(root, name);
    return { name, runs: shownTarget(root, target), secrets: why ? [] : bindings.servers[name]!.secrets, problem: why };
  });
}
