/** Evaluates `find`'s expression for a path of which only the name and kind are known. @module */
import { basename } from "path";
import type { WorkBudget } from "../limits.ts";
import type { EntryKind } from "../paths/disk_view.ts";
import { isKnown } from "../unknown.ts";
import { wildcardMatcher } from "../wildcard.ts";
import { simpleRegexMatcher } from "./searchers.ts";

/** A path as `find` prints it. */
export interface FindEntry {
  path: string;
  kind?: EntryKind;
}

/** Something that the expression does for an entry, such as `-exec` with its words. */
export interface FindAction {
  name: string;
  words: string[];
}

/** Three-valued logic: 1 is true, 0 is false, and 0.5 is unknown. */
type Truth = number;

/** Evaluates part of an expression. It calls `reached` for each action that may run, with how certain that is. */
type Term = (entry: FindEntry, certainty: Truth, reached: (action: FindAction, certainty: Truth) => void) => Truth;

const MAYBE = 0.5;
const KINDS: Record<EntryKind, string> = { file: "f", folder: "d", link: "l" };
const ACTIONS = /^-(exec|execdir|ok|okdir|delete|prune|f?print[0f]?|f?ls)$/;
const WITH_VALUE =
  /^-(i?(l?name|path|wholename|regex)|x?type|[acm](time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|m(ax|in)depth|regextype|fstype|used|printf|fprint0?|fls)$/;
const ALWAYS_TRUE = /^-(true|depth|xdev|mount|follow|noleaf|daystart|m(ax|in)depth|regextype)$/;

function test(name: string, value: string): (entry: FindEntry) => Truth {
  const fold = (text: string): string => name.startsWith("-i") ? text.toLowerCase() : text;
  const byText = (fits: (text: string) => boolean, part: (path: string) => string) => ({ path }: FindEntry): Truth =>
    isKnown(part(path)) && isKnown(value) ? Number(fits(fold(part(path)))) : MAYBE;
  // A wholly unknown pattern is assumed to name the user's own files, and not protected ones.
  if (/^-i?name$/.test(name)) {
    return isKnown(value) ? byText(wildcardMatcher(fold(value)), basename) : unknownNameTest(value);
  }
  if (/^-i?(path|wholename)$/.test(name)) return byText(wildcardMatcher(fold(value)), (path) => path);
  const regex = /^-i?regex$/.test(name) && simpleRegexMatcher(`^${fold(value).replace(/^\^|\$$/g, "")}$`);
  if (regex) return byText(regex, (path) => path);
  if (name === "-type") return ({ kind }) => kind ? Number(value.includes(KINDS[kind])) : MAYBE;
  // The guard assumes that no protected file is empty, ownerless or megabytes long.
  const isFalse = /^-(false|empty|nouser|nogroup)$/.test(name) || (name === "-size" && /^\+\d+[MG]$/.test(value));
  return () => isFalse ? 0 : ALWAYS_TRUE.test(name) ? 1 : MAYBE;
}

function unknownNameTest(pattern: string): (entry: FindEntry) => Truth {
  const fits = wildcardMatcher(pattern);
  const hasLiteralText = /[^*\uFFFF]/.test(pattern);
  return ({ path }) => !isKnown(path) || (hasLiteralText && fits(basename(path))) ? MAYBE : 0;
}

/**
 * Parses an expression. Returns its actions, including an implied `-print`, and a function that evaluates it for one
 * entry.
 */
export function parseExpression(words: string[], budget: WorkBudget): { actions: FindAction[]; evaluate: Term } {
  const actions: FindAction[] = [];
  let at = 0;
  const take = (...wanted: string[]): boolean => wanted.includes(words[at]!) && ++at > 0;
  const primary = (): Term => {
    if (take("!", "-not")) {
      const inner = budget.nested(primary);
      return (...given) => 1 - inner(...given);
    }
    if (take("(")) {
      const inner = budget.nested(alternatives);
      take(")");
      return inner;
    }
    const name = words[at++] ?? "-true";
    const start = at;
    if (/^-(exec|ok)/.test(name)) {
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
    } else at += name === "-fprintf" ? 2 : Number(WITH_VALUE.test(name));
    const action = { name, words: words.slice(start, at) };
    if (/^-(exec|ok)/.test(name)) at++;
    if (!ACTIONS.test(name)) return test(name, action.words[0] ?? "");
    actions.push(action);
    return (_, certainty, reached) => (reached(action, certainty), /^-(exec|ok)/.test(name) ? MAYBE : 1);
  };
  const conjunction = (): Term => {
    const terms = [primary()];
    while (at < words.length && ![")", "-o", "-or", ","].includes(words[at]!)) {
      if (!take("-a", "-and")) terms.push(primary());
    }
    return (entry, certainty, reached) =>
      terms.reduce((truth, term) => truth && Math.min(truth, term(entry, Math.min(certainty, truth), reached)), 1);
  };
  const alternatives = (): Term => {
    const terms = [{ term: conjunction(), isAlways: false }];
    while (take("-o", "-or", ",")) terms.push({ isAlways: words[at - 1] === ",", term: conjunction() });
    return (entry, certainty, reached) =>
      terms.reduce((truth, { term, isAlways }) => {
        if (isAlways) return term(entry, certainty, reached);
        return truth === 1 ? 1 : Math.max(truth, term(entry, Math.min(certainty, 1 - truth), reached));
      }, 0);
  };
  const whole = alternatives();
  if (actions.some(({ name }) => name !== "-prune")) return { actions, evaluate: whole };
  const print = { name: "-print", words: [] };
  return {
    actions: [...actions, print],
    evaluate: (entry, certainty, reached) => {
      const truth = whole(entry, certainty, reached);
      if (truth > 0) reached(print, truth);
      return truth;
    },
  };
}
