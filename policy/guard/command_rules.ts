/** Holds a command to the policy's `Bash` rules, however it is spelled. @module */
import { basename } from "path";
import { shellWord } from "../../home/text.ts";
import { commandPattern, fitsWildcard, matchesCommand, type Rule, strongest } from "../rule.ts";
import type { Inquiry } from "./inquiry.ts";
import { shown } from "./paths/reasons.ts";
import { inFull } from "./programs/options.ts";
import { patternWords, rulePrefix } from "./rule_prefix.ts";
import { isKnown, UNKNOWN } from "./unknown.ts";

/** Options that mean the same in nearly every program. */
const SYNONYMS = new Map([["--force", "-f"], ["--recursive", "-r"], ["-R", "-r"]]);

/** Options that take no value in nearly every program, so the word after one is not its value. */
const SWITCHES = /=|^(-[qsvy]|--(no-.*|quiet|silent|verbose|yes|debug|json|force|global))$/;

const isOption = (word: string): boolean => /^-./.test(word);

function optionsOf(words: string[]): string[] {
  return words.filter(isOption)
    .flatMap((word) => /^-[a-zA-Z]+$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word])
    .map((option) => option.startsWith("--") ? `--${inFull(option.slice(2))}` : option)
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
    const mayBeValue = isOption(before) && !SWITCHES.test(before);
    // What is unknown there is taken for that value, as in `git -C "$dir" status`.
    if (mayBeValue && !isKnown(word)) continue;
    matched = new Set([...matched].flatMap((count) => [
      ...mayBeValue || (count === wanted.length && !isExact) ? [count] : [],
      ...count < wanted.length && couldBe(word, wanted[count]!) ? [count + 1] : [],
    ]));
  }
  return matched.has(wanted.length);
}

/** Whether a command does what a rule names, with its options anywhere, in any order and any grouping. */
function matchesLoosely(rule: Rule, [program, ...args]: string[]): boolean {
  const [name = "", ...words] = patternWords(commandPattern(rule));
  const isExact = !words.at(-1)?.endsWith("*");
  if (words.at(-1) === "*") words.pop();
  if (name.includes("*") || words.includes("*") || !couldBe(program!, basename(name))) return false;
  const [operands, wanted, given] = [words.filter((word) => !isOption(word)), optionsOf(words), optionsOf(args)];
  // A command of which nothing is known could be any command.
  if (!isKnown(program!) && !operands.some((word) => args.includes(word))) return false;
  if (isExact && !given.every((option) => wanted.includes(option))) return false;
  const options = [...given, ...args.filter(isOption)];
  return wanted.every((want) =>
    options.some((option) => fitsWildcard(want, option) || option.startsWith(`${want}=`))
  ) &&
    hasOperands(args, operands, isExact);
}

function restricting(inquiry: Inquiry): Rule[] {
  return inquiry.setting.policy.rules.filter(({ tool, decision }) => tool === "Bash" && decision !== "allow");
}

/** A quick way to set most rules aside, since the full comparison is costly at a process's start. */
function isForAnotherProgram({ specifier = "" }: Rule, program: string): boolean {
  const name = /^[\w-]+(?= |:\*$|$)/.exec(specifier)?.[0];
  return name !== undefined && isKnown(program) && !program.startsWith(name);
}

function objectTo(inquiry: Inquiry, rule: Rule, program: string, command: string, otherwise?: string): void {
  const decision = rule.decision === "deny" ? "deny" : "ask";
  const verdict = decision === "ask"
    ? "asks the user first."
    : "denies in any spelling. Do the work another way, or ask the user to run it.";
  const reason = `This runs \`${shown(command)}\`, which the rule ${rule.text} ${verdict}`;
  inquiry.object({ decision, reason, rule: rule.text, program }, otherwise);
}

/**
 * Objects to one program's run if a rule names it. `plain` is the command that it is part of, as the host's own rules
 * see it, when the whole call is spelled plainly enough for them.
 */
export function judgeCommand(inquiry: Inquiry, argv: string[], plain: string[] | undefined): void {
  const words = [basename(argv[0]!), ...argv.slice(1)];
  const matched = restricting(inquiry).filter((rule) => {
    if (isForAnotherProgram(rule, words[0]!)) return false;
    inquiry.budget.spend(words.length >> 4);
    const spellings = [words, argv].flatMap((list) => [list.join(" "), list.map(shellWord).join(" ")]);
    return spellings.some((text) => matchesCommand(rule, text)) || matchesLoosely(rule, words);
  });
  const rule = strongest(matched, () => true);
  if (!rule) return;
  const prefixes = matched.map(rulePrefix).filter((prefix) => prefix !== undefined);
  const isPrompted = prefixes.some((prefix) => prefix.every((word, index) => word === plain?.[index]));
  if (rule.decision === "ask" && !inquiry.setting.canAsk && isPrompted) return void (inquiry.promptedRule = rule.text);
  const [prefix] = prefixes;
  const rest = words.slice(1).filter((word) => !prefix?.includes(word));
  const otherwise = prefix &&
    `Run it by itself as \`${shown([...prefix, ...rest].map(shellWord).join(" "))}\`, with no wrapper, variable, ` +
      "glob or redirect and with the folder as the working directory, and the host will prompt.";
  objectTo(inquiry, rule, words[0]!, words.join(" "), otherwise);
}

/** Objects to a pipeline, list or redirect if a rule that holds such an operator names it. */
export function judgeCompound(inquiry: Inquiry, text: () => string): void {
  const spaced = (source: string): string => source.replace(/[|&;<>]+/g, " $& ").replace(/\s+/g, " ").trim();
  const rule = strongest(restricting(inquiry), (rule) =>
    /[|&;<>$]|^\w+=/.test(rule.specifier ?? "") &&
    matchesCommand({ ...rule, specifier: spaced(commandPattern(rule)) }, spaced(inquiry.budget.scan(text()))));
  if (rule) objectTo(inquiry, rule, "shell", text());
}
