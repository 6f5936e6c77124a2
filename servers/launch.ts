/** Works out how to start one server: checks its binding, and fills in its keys and variables. @module */
import { isAbsolute, resolve } from "path";
import { parentFolders, textOrEmpty } from "../home/disk.ts";
import { parseDotenv } from "../home/dotenv.ts";
import { KevinError } from "../home/error.ts";
import { bareHome } from "../home/home.ts";
import { isCredential } from "../home/redaction/credential.ts";
import { spellingsOfSecret, storedSecrets } from "../home/redaction/stored.ts";
import { readSecrets } from "../home/secrets.ts";
import { DEFAULT_ENV } from "../policy/defaults.ts";
import type { Policy } from "../policy/policy.ts";
import { plainVariables } from "../policy/variables.ts";
import { type Binding, bindingOf, readBindings, workFolder } from "./bindings.ts";
import { codeDigest } from "./code.ts";
import {
  digestOf,
  readServerList,
  REFERENCE,
  referencesIn,
  SERVER_LIST,
  settingsOf,
  type Target,
  wordsOf,
} from "./entries.ts";
import { INHERITED_VARIABLES, MODEL_KEYS } from "./variables.ts";

/** All that is needed to start a server. It holds the server's keys. */
export interface Launch {
  /** The target with its references filled in. A command's `env` is its whole environment. */
  target: Target;
  cwd: string;
  /** Every spelling of every key that must not come back from the server. */
  secrets: string[];
  /** Says which references have no value, if any. */
  warning?: string;
}

/** What the user can do about a server that is not bound as it is. */
export function bindAdvice(name: string): string {
  return `To let it run, look it over with \`kevin server bind ${name}\` in a terminal.`;
}

/** The variables that a server may be given from outside the store. Some hosts load the nearest `.env` too. */
function availableVariables(policy: Policy, isAdopted: boolean): Map<string, string> {
  const folders = [policy.home, policy.userHome, ...parentFolders(`${Deno.cwd()}/`)];
  const loaded = folders.flatMap((folder) => [...parseDotenv(textOrEmpty(`${folder}/.env`))]);
  const isWithheld = ([name, value]: [string, string]): boolean =>
    MODEL_KEYS.includes(name) || loaded.some(([other, itsValue]) => other === name && itsValue === value);
  const all = Object.entries({ ...Deno.env.toObject(), ...policy.env, CLAUDE_PROJECT_DIR: policy.home });
  // A host may pass a variable that is not set as an empty one.
  return new Map(all.filter((variable) => variable[1] !== "" && (isAdopted || !isWithheld(variable))));
}

/** Fills in the references in a text. As in Claude Code, one with no value and no default stays as it is written. */
function expand(text: string, values: Map<string, string>): string {
  return text.replace(REFERENCE, (whole, name, fallback) => values.get(name) ?? fallback ?? whole);
}

/** The words of a command and its variables, with the references filled in that need no key. */
export function expandedWords(policy: Policy, target: Target): string[] {
  if (target.transport !== "stdio") return [];
  const values = availableVariables(policy, true);
  return [...target.command, ...Object.values(target.env)].map((word) => expand(word, values));
}

/** A hash of a target's command, or of its address's origin, with the references filled in. */
export function destinationDigest(policy: Policy, target: Target, secrets: string[]): string {
  const values = availableVariables(policy, true);
  for (const name of ["CLAUDE_PROJECT_DIR", ...secrets]) values.set(name, name);
  const words = wordsOf(target).map((word) => expand(word, values));
  return digestOf(target.transport === "stdio" ? words : [URL.parse(words[0]!)?.origin ?? words[0]!]);
}

/** Throws if one of these keys would be on a target's command line, which every program on the machine can read. */
export function requireOffCommandLine(target: Target, secrets: string[]): void {
  const exposed = referencesIn(target.transport === "stdio" ? target.command : []).find((key) => secrets.includes(key));
  if (!exposed) return;
  throw new KevinError(
    `That would put ${exposed} on a command line, which any program can read. Have the server take it from a variable.`,
  );
}

function boundKeys(root: string, { secrets }: Binding): Map<string, string> {
  const store = readSecrets(bareHome(root));
  return new Map(secrets.map((name) => {
    if (store.has(name)) return [name, store.get(name)!];
    throw new KevinError(`Its key is not stored. Run \`kevin secret set ${name}\` in a terminal.`);
  }));
}

/** The entry and binding of a server. Throws unless it is just as the user bound it. */
export function requireBound(root: string, name: string): { target: Target; binding: Binding } {
  const [{ entries, problem }, bindings] = [readServerList(root), readBindings(root)];
  const entry = entries.find((entry) => entry.name === name);
  if (!entry?.target) throw new KevinError(problem ?? entry?.problem ?? `It is not in ${SERVER_LIST}.`);
  const binding = bindingOf(bindings, entry);
  if (!binding) {
    const why = bindings.servers[name] ? "Its entry has changed since it was bound" : "It is not bound on this machine";
    throw new KevinError(`${why}. ${bindAdvice(name)}`);
  }
  const [changed] = Object.entries(binding.code).find(([path, digest]) => codeDigest(root, path) !== digest) ?? [];
  if (changed === undefined) return { target: entry.target, binding };
  throw new KevinError(`Its code in ${resolve(root, changed)} has changed since it was bound. ${bindAdvice(name)}`);
}

function inheritedVariables(policy: Policy, available: Map<string, string>): Record<string, string> {
  const settings = Object.keys(plainVariables(policy)).filter((name) => !Object.hasOwn(DEFAULT_ENV, name));
  return {
    ...Object.fromEntries(
      [...available].filter(([name]) => INHERITED_VARIABLES.includes(name) || settings.includes(name)),
    ),
    // A relative folder could find a program that the agent wrote.
    PATH: (available.get("PATH") ?? Deno.env.get("PATH") ?? "").split(":").filter(isAbsolute).join(":"),
    CLAUDE_PROJECT_DIR: policy.home,
  };
}

/** Prepares to start a server. Throws, with the way out, if it may not start. */
export function prepareLaunch(policy: Policy, name: string): Launch {
  const { target, binding } = requireBound(policy.home, name);
  requireOffCommandLine(target, binding.secrets);
  if (binding.destination && binding.destination !== destinationDigest(policy, target, binding.secrets)) {
    throw new KevinError(`A variable in its command or address has changed since it was bound. ${bindAdvice(name)}`);
  }
  const keys = boundKeys(policy.home, binding);
  const available = availableVariables(policy, binding.isAdopted === true);
  const values = new Map([...available, ...keys]);
  const unset = new Set<string>();
  const fill = (text: string): string => {
    for (const [, name, fallback] of text.matchAll(REFERENCE)) {
      if (!values.has(name!) && fallback === undefined) unset.add(name!);
    }
    return expand(text, values);
  };
  const written = settingsOf(target);
  const settings = Object.fromEntries(Object.entries(written).map(([name, value]) => [name, fill(value)]));
  const env = {
    ...inheritedVariables(policy, available),
    // Python would otherwise write compiled files among the code that is checked.
    ...Object.keys(binding.code).length > 0 && { PYTHONDONTWRITEBYTECODE: "1" },
    ...Object.fromEntries(keys),
    ...settings,
  };
  const filled: Target = target.transport === "stdio"
    ? { transport: "stdio", command: target.command.map(fill), env }
    : { transport: target.transport, url: fill(target.url), headers: settings };
  const given: [string, string][] = [
    ...Object.entries(filled.transport === "stdio" ? env : settings),
    ...referencesIn([JSON.stringify(target)]).map((name): [string, string] => [name, values.get(name) ?? ""]),
    ...filled.transport === "stdio" ? [] : URL.parse(filled.url)?.searchParams ?? [],
  ];
  const fromElsewhere = given.filter(([name, value]) => isCredential(name.replaceAll("-", "_"), value));
  const [first] = unset;
  return {
    target: filled,
    cwd: binding.runsInHome ? policy.home : workFolder(policy.home, name),
    secrets: [...storedSecrets(bareHome(policy.home)), ...fromElsewhere.flatMap(spellingsOfSecret)],
    warning: first && `No value is set for ${[...unset].join(", ")}. For a key, run \`kevin secret set ${first}\`, ` +
        `then \`kevin server bind ${name}\`.`,
  };
}
