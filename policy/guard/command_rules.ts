/** Matches commands against the policy's `Bash` rules, however they are spelled. @module */
import { basename } from "path";
import { shellWord } from "../../home/text.ts";
import { commandPattern, fitsWildcard, matchesCommand, type Rule, strongest } from "../rule.ts";
import type { CallCheck } from "./call_check.ts";
import { forReason } from "./paths/reasons.ts";
import { expandLongOption } from "./programs/options.ts";
import { patternWords, rulePrefix } from "./rule_prefix.ts";
import { isKnown, UNKNOWN } from "./unknown.ts";

/** Options that mean the same in nearly every program. */
const SYNONYMS = new Map([["--force", "-f"], ["--recursive", "-r"], ["-R", "-r"]]);

/** Options that take no value in nearly every program, or that already have one after `=`. */
const VALUELESS_OPTIONS = /=|^(-[qsvy]|--(no-.*|quiet|silent|verbose|yes|debug|json|force|global))$/;

const isOption = (word: string): boolean => /^-./.test(word);

function optionsOf(words: string[]): string[] {
  return words.filter(isOption)
    .flatMap((word) => /^-[a-zA-Z]+$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word])
    .map((option) => option.startsWith("--") ? `--${expandLongOption(option.slice(2))}` : option)
    .map((option) => SYNONYMS.get(option) ?? option);
}

function couldBe(word: string, wanted: string): boolean {
  return fitsWildcard(wanted, word) || (!isKnown(word) && fitsWildcard(word.replaceAll(UNKNOWN, "*"), wanted));
}

/** Whether the operands begin with `wanted`, where a word after an option may be that option's value. */
function hasOperands(args: string[], wanted: string[], isExact: boolean): boolean {
  let matched = new Set([0]);
  for (const [index, word] of args.entries()) {
    if (isOption(word)) continue;
    const before = args[index - 1] ?? "";
    const mayBeValue = isOption(before) && !VALUELESS_OPTIONS.test(before);
    // An unknown word after an option is assumed to be its value, as in `git -C "$dir" status`.
    if (mayBeValue && !isKnown(word)) continue;
    matched = new Set([...matched].flatMap((count) => [
      ...mayBeValue || (count === wanted.length && !isExact) ? [count] : [],
      ...count < wanted.length && couldBe(word, wanted[count]!) ? [count + 1] : [],
    ]));
  }
  return matched.has(wanted.length);
}

/** Whether a command matches a rule when the position, order and grouping of its options are ignored. */
function matchesLoosely(rule: Rule, [program, ...args]: string[]): boolean {
  const [name = "", ...words] = patternWords(commandPattern(rule));
  const isExact = !words.at(-1)?.endsWith("*");
  if (words.at(-1) === "*") words.pop();
  if (name.includes("*") || words.includes("*") || !couldBe(program!, basename(name))) return false;
  const [operands, wanted, given] = [words.filter((word) => !isOption(word)), optionsOf(words), optionsOf(args)];
  // An unknown program could be any program, so it matches only if it has one of the rule's operands.
  if (!isKnown(program!) && !operands.some((word) => args.includes(word))) return false;
  if (isExact && !given.every((option) => wanted.includes(option))) return false;
  const options = [...given, ...args.filter(isOption)];
  return wanted.every((want) =>
    options.some((option) => fitsWildcard(want, option) || option.startsWith(`${want}=`))
  ) &&
    hasOperands(args, operands, isExact);
}

function denyAndAskRules(check: CallCheck): Rule[] {
  return check.config.policy.rules.filter(({ tool, decision }) => tool === "Bash" && decision !== "allow");
}

/** Skips most rules cheaply, because the full comparison is slow in a process that has just started. */
function isForAnotherProgram({ specifier = "" }: Rule, program: string): boolean {
  const name = /^[\w-]+(?= |:\*$|$)/.exec(specifier)?.[0];
  return name !== undefined && isKnown(program) && !program.startsWith(name);
}

function raiseForRule(check: CallCheck, rule: Rule, program: string, command: string, advice?: string): void {
  const decision = rule.decision === "deny" ? "deny" : "ask";
  const verdict = decision === "ask"
    ? "asks the user first."
    : "denies in any spelling. Do the work another way, or ask the user to run it.";
  const reason = `This runs \`${forReason(command)}\`, which the rule ${rule.text} ${verdict}`;
  check.raise({ decision, reason, rule: rule.text, program }, advice);
}

/**
 * Raises an objection if a deny or ask rule matches one command. `plainWords` is the enclosing command as the host's
 * own prefix rules see it, or `undefined` if they cannot see it.
 */
export function judgeCommand(check: CallCheck, argv: string[], plainWords: string[] | undefined): void {
  const words = [basename(argv[0]!), ...argv.slice(1)];
  const matched = denyAndAskRules(check).filter((rule) => {
    if (isForAnotherProgram(rule, words[0]!)) return false;
    check.budget.spend(words.length >> 4);
    const spellings = [words, argv].flatMap((list) => [list.join(" "), list.map(shellWord).join(" ")]);
    return spellings.some((text) => matchesCommand(rule, text)) || matchesLoosely(rule, words);
  });
  const rule = strongest(matched, () => true);
  if (!rule) return;
  const prefixes = matched.map(rulePrefix).filter((prefix) => prefix !== undefined);
  const isPrompted = prefixes.some((prefix) => prefix.every((word, index) => word === plainWords?.[index]));
  if (rule.decision === "ask" && !check.config.canAsk && isPrompted) return void (check.promptedRule = rule.text);
  const [prefix] = prefixes;
  const rest = words.slice(1).filter((word) => !prefix?.includes(word));
  const advice = prefix &&
    `Run it by itself as \`${forReason([...prefix, ...rest].map(shellWord).join(" "))}\`, with no wrapper, variable, ` +
      "glob or redirect and with the folder as the working directory, and the host will prompt.";
  raiseForRule(check, rule, words[0]!, words.join(" "), advice);
}

/** Raises an objection if a rule with a shell operator or variable matches a whole pipeline, list or redirect. */
export function judgeCompound(check: CallCheck, text: () => string): void {
  const normalize = (source: string): string => source.replace(/[|&;<>]+/g, " $& ").replace(/\s+/g, " ").trim();
  const rule = strongest(denyAndAskRules(check), (rule) =>
    /[|&;<>$]|^\w+=/.test(rule.specifier ?? "") &&
    matchesCommand({ ...rule, specifier: normalize(commandPattern(rule)) }, normalize(check.budget.scan(text()))));
  if (rule) raiseForRule(check, rule, "shell", text());
}
