/**
 * Expands words into a program's arguments: braces, `~`, parameters, substitutions, word splitting and globs.
 * @module
 */
import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { braceAlternatives } from "../braces.ts";
import { expandGlob } from "../paths/globs.ts";
import { type Stream, UNKNOWN } from "../unknown.ts";
import { escapeWildcards, hasWildcard, unescapeWildcards } from "../wildcard.ts";
import { captureOutput, type ShellContext } from "./context.ts";
import { expandParameter, parameterValue } from "./parameters.ts";
import { type ShellState, valueOf, type VariableValue, withVariable } from "./state.ts";

/** Part of a word, as a pattern in which quoted wildcards are escaped. `"break"` ends an argument. */
type Piece = { pattern: string } | "break";

const literal = (text: string): Piece => ({ pattern: escapeWildcards(text) });

/** Expands the words of one command. An assignment inside a word, as in `${a:=b}`, updates `state`. */
export class WordExpander {
  constructor(public state: ShellState, readonly context: ShellContext) {}

  /** Expands a word into arguments, with splitting and globbing. */
  fields(word: Word): string[] {
    const { check } = this.context;
    return this.#expandBraces(word).flatMap((one) => {
      const patterns: string[] = [];
      let isOpen = false;
      for (const piece of this.#pieces(one, true)) {
        if (piece !== "break") patterns.push(check.budget.scan((isOpen ? patterns.pop() : "") + piece.pattern));
        isOpen = piece !== "break";
      }
      return patterns.flatMap((pattern) => {
        const matches = hasWildcard(pattern) ? this.#glob(pattern, one) : [];
        return matches.length > 0 ? matches : [unescapeWildcards(pattern)];
      });
    });
  }

  /** Expands a word into one text, as in an assignment. */
  text(word: Word): string {
    return unescapeWildcards(this.pattern(word));
  }

  /** Expands a word into one wildcard pattern. */
  pattern(word: Word): string {
    return this.#join(this.#pieces(word, false));
  }

  /** Expands parts as if they were in double quotes, as in a heredoc. */
  quoted(parts: readonly WordPart[]): string {
    return unescapeWildcards(this.#join(parts.flatMap((part) => this.#part(part, true, false))));
  }

  /** Judges the command substitutions in a node whose own value does not matter, such as a test or arithmetic. */
  substitutions(node: SyntaxNode): void {
    const pending = [node];
    for (let next; (next = pending.pop());) {
      if (next.type === "Script") this.#substitute(next);
      else forEachChild(next, (inner) => void pending.push(inner));
    }
  }

  #join(pieces: Piece[]): string {
    return this.context.check.budget.scan(pieces.map((piece) => piece === "break" ? " " : piece.pattern).join(""));
  }

  #glob(pattern: string, word: Word): string[] {
    const isOn = (name: string): boolean => Boolean(valueOf(this.state, name)?.[0]);
    const namesHidden = word.parts?.some((part) => part.type === "ExtendedGlob" && /^[^!]\((.*\|)?\./.test(part.text));
    return expandGlob(this.context.check, pattern, this.state.cwd, {
      matchesHidden: namesHidden || isOn("shopt dotglob") || isOn("GLOBIGNORE"),
      ignoresCase: isOn("shopt nocaseglob"),
    });
  }

  #expandBraces(word: Word): Word[] {
    const parts = word.parts ?? [];
    const at = parts.findIndex((part) => part.type === "BraceExpansion");
    if (at < 0) return [word];
    const { budget, config } = this.context.check;
    const [before, after] = [parts.slice(0, at), parts.slice(at + 1)].map((some) => some.map((p) => p.text).join(""));
    return braceAlternatives(parts[at]!.text, config.policy.rules).flatMap((choice) => {
      const text = budget.scan(before + choice + after);
      const command = parse(`: ${text.replace(/^#/, "\\#")}`).commands[0]?.command;
      const words = command?.type === "Command" ? command.suffix.filter((item) => item.type === "Word") : [];
      return budget.nested(() => words.flatMap((inner) => this.#expandBraces(inner)));
    });
  }

  #pieces(word: Word, splits: boolean): Piece[] {
    const { text, value, pos, end } = word;
    const [first, ...rest] = word.parts ?? [{ type: "Literal", text, value, pos, end }];
    if (!first) return [];
    const tilde = first.type === "Literal" ? /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(first.text) : null;
    const start = tilde && first.type === "Literal"
      ? [literal((tilde[1] ?? "") + this.#tilde(tilde[2]!) + first.value.slice(tilde[0].length))]
      : this.#part(first, false, splits);
    return [...start, ...rest.flatMap((part) => this.#part(part, false, splits))];
  }

  #tilde(user: string): string {
    const { userHome } = this.context.check.config.policy;
    const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
    if (variable) return valueOf(this.state, variable)?.[0] ?? UNKNOWN;
    return userHome.endsWith(`/${user}`) ? userHome : UNKNOWN;
  }

  #part(part: WordPart, isQuoted: boolean, splits: boolean): Piece[] {
    const { budget, disk } = this.context.check;
    const expansion = (value: VariableValue): Piece[] =>
      this.#expansion(value, isQuoted, splits, /\*\]?\}?$/.test(part.text));
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [literal(part.value)];
      case "DoubleQuoted":
      case "LocaleString": {
        const pieces = part.parts.flatMap((inner) => this.#part(inner, true, splits));
        return pieces.length > 0 || part.text.includes("@") ? pieces : [literal("")];
      }
      case "Glob":
        return [{ pattern: part.parts ? `[${this.quoted(part.parts)}]` : part.value }];
      case "SimpleExpansion":
        return expansion(parameterValue(this.state, part.text.slice(1)) ?? [UNKNOWN]);
      case "ParameterExpansion":
        return expansion(budget.nested(() =>
          expandParameter(part, this.state, {
            text: (word) => this.text(word),
            pattern: (word) => this.pattern(word),
            spend: (steps) => budget.spend(steps),
            assign: (name, text) => void (this.state = withVariable(this.state, name, [text])),
          })
        ));
      case "CommandExpansion":
        return expansion([this.#substitute(part.script)().trimEnd()]);
      case "ProcessSubstitution": {
        const path = `/dev/fd/${1000 + disk.written.size}`;
        disk.written.set(path, this.#substitute(part.script));
        return [literal(path)];
      }
      default:
        this.substitutions(part);
        // An extended glob is treated as `*`, which matches at least the same names.
        return [
          part.type === "ExtendedGlob"
            ? { pattern: "*" }
            : literal(part.type === "BraceExpansion" ? part.text : UNKNOWN),
        ];
    }
  }

  #expansion(value: VariableValue, isQuoted: boolean, splits: boolean, isStar: boolean): Piece[] {
    const withBreaks = (pieces: Piece[]): Piece[] =>
      pieces.flatMap((piece, index) => index ? ["break", piece] : [piece]);
    for (const text of value) this.context.check.budget.scan(text);
    if (isQuoted) {
      return isStar
        ? [literal(value.join(valueOf(this.state, "IFS")?.[0]?.slice(0, 1) ?? " "))]
        : withBreaks(value.map(literal));
    }
    const patterns = value.map((text) => text.replaceAll("\\", "\\\\"));
    if (!splits) return [{ pattern: patterns.join(" ") }];
    const ifs = valueOf(this.state, "IFS")?.[0] ?? " \t\n";
    const separators = ifs.replace(UNKNOWN, " \t\n").replace(/[\\\]^-]/g, "\\$&");
    const fields = patterns.flatMap((text) => text.split(new RegExp(`[${separators}]`)));
    return withBreaks(fields.map((pattern) => ({ pattern }))).filter((piece) =>
      piece === "break" || piece.pattern !== ""
    );
  }

  #substitute(script: ParsedScript | undefined): Stream {
    const source = script?.source ?? this.context.source;
    return captureOutput({ ...this.context, source }, (inner) => script && inner.evaluate(script, [this.state], inner));
  }
}
