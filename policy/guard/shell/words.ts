/** Turns words into the arguments that a program gets: braces, `~`, parameters, substitutions, splitting, globs. @module */
import { forEachChild, parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { braceAlternatives } from "../braces.ts";
import { expandGlob } from "../paths/globs.ts";
import { type Stream, UNKNOWN } from "../unknown.ts";
import { escaped, isWild, unescaped } from "../wildcard.ts";
import { captured, type Context } from "./context.ts";
import { expandParameter, parameterValue } from "./parameters.ts";
import { assigned, type State, type Value, valueOf } from "./state.ts";

/** Part of a word, as a pattern in which quoted wildcards are escaped; or the end of an argument. */
type Piece = { pattern: string } | "break";

const literal = (text: string): Piece => ({ pattern: escaped(text) });

/** Expands the words of one command. `state` takes any assignment that a word makes. */
export class Expander {
  constructor(public state: State, readonly context: Context) {}

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const { inquiry } = this.context;
    return this.#withoutBraces(word).flatMap((one) => {
      const patterns: string[] = [];
      let isOpen = false;
      for (const piece of this.#pieces(one, true)) {
        if (piece !== "break") patterns.push(inquiry.budget.scan((isOpen ? patterns.pop() : "") + piece.pattern));
        isOpen = piece !== "break";
      }
      return patterns.flatMap((pattern) => {
        const matches = isWild(pattern) ? this.#glob(pattern, one) : [];
        return matches.length > 0 ? matches : [unescaped(pattern)];
      });
    });
  }

  /** A word as one text, as in an assignment. */
  text(word: Word): string {
    return unescaped(this.pattern(word));
  }

  /** A word as one pattern. */
  pattern(word: Word): string {
    return this.#joined(this.#pieces(word, false));
  }

  /** The text of parts that stand as if in double quotes, such as a heredoc's. */
  quoted(parts: readonly WordPart[]): string {
    return unescaped(this.#joined(parts.flatMap((part) => this.#part(part, true, false))));
  }

  /** Judges the commands inside a node whose own value does not matter, such as a test or a sum. */
  substitutions(node: SyntaxNode): void {
    const pending = [node];
    for (let next; (next = pending.pop());) {
      if (next.type === "Script") this.#substitute(next);
      else forEachChild(next, (inner) => void pending.push(inner));
    }
  }

  #joined(pieces: Piece[]): string {
    return this.context.inquiry.budget.scan(pieces.map((piece) => piece === "break" ? " " : piece.pattern).join(""));
  }

  #glob(pattern: string, word: Word): string[] {
    const isOn = (name: string): boolean => Boolean(valueOf(this.state, name)?.[0]);
    const namesHidden = word.parts?.some((part) => part.type === "ExtendedGlob" && /^[^!]\((.*\|)?\./.test(part.text));
    return expandGlob(this.context.inquiry, pattern, this.state.cwd, {
      matchesHidden: namesHidden || isOn("shopt dotglob") || isOn("GLOBIGNORE"),
      ignoresCase: isOn("shopt nocaseglob"),
    });
  }

  #withoutBraces(word: Word): Word[] {
    const parts = word.parts ?? [];
    const at = parts.findIndex((part) => part.type === "BraceExpansion");
    if (at < 0) return [word];
    const { budget, setting } = this.context.inquiry;
    const [before, after] = [parts.slice(0, at), parts.slice(at + 1)].map((some) => some.map((p) => p.text).join(""));
    return braceAlternatives(parts[at]!.text, setting.policy.rules).flatMap((choice) => {
      const text = budget.scan(before + choice + after);
      const command = parse(`: ${text.replace(/^#/, "\\#")}`).commands[0]?.command;
      const words = command?.type === "Command" ? command.suffix.filter((item) => item.type === "Word") : [];
      return budget.nested(() => words.flatMap((inner) => this.#withoutBraces(inner)));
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
    const { userHome } = this.context.inquiry.setting.policy;
    const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
    if (variable) return valueOf(this.state, variable)?.[0] ?? UNKNOWN;
    return userHome.endsWith(`/${user}`) ? userHome : UNKNOWN;
  }

  #part(part: WordPart, isQuoted: boolean, splits: boolean): Piece[] {
    const { budget, fences } = this.context.inquiry;
    const expansion = (value: Value): Piece[] => this.#expansion(value, isQuoted, splits, /\*\]?\}?$/.test(part.text));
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
            assign: (name, text) => void (this.state = assigned(this.state, name, [text])),
          })
        ));
      case "CommandExpansion":
        return expansion([this.#substitute(part.script)().trimEnd()]);
      case "ProcessSubstitution": {
        const path = `/dev/fd/${1000 + fences.disk.written.size}`;
        fences.disk.written.set(path, this.#substitute(part.script));
        return [literal(path)];
      }
      default:
        this.substitutions(part);
        // An extended glob matches some of what a star does.
        return [
          part.type === "ExtendedGlob"
            ? { pattern: "*" }
            : literal(part.type === "BraceExpansion" ? part.text : UNKNOWN),
        ];
    }
  }

  #expansion(value: Value, isQuoted: boolean, splits: boolean, isStar: boolean): Piece[] {
    const apart = (pieces: Piece[]): Piece[] => pieces.flatMap((piece, index) => index ? ["break", piece] : [piece]);
    for (const text of value) this.context.inquiry.budget.scan(text);
    if (isQuoted) {
      return isStar
        ? [literal(value.join(valueOf(this.state, "IFS")?.[0]?.slice(0, 1) ?? " "))]
        : apart(value.map(literal));
    }
    const patterns = value.map((text) => text.replaceAll("\\", "\\\\"));
    if (!splits) return [{ pattern: patterns.join(" ") }];
    const separators = (valueOf(this.state, "IFS")?.[0] ?? " \t\n").replace(UNKNOWN, " \t\n").replace(
      /[\\\]^-]/g,
      "\\$&",
    );
    return apart(patterns.flatMap((text) => text.split(new RegExp(`[${separators}]`))).map((pattern) => ({ pattern })))
      .filter((piece) => piece === "break" || piece.pattern !== "");
  }

  #substitute(script: ParsedScript | undefined): Stream {
    const source = script?.source ?? this.context.source;
    return captured({ ...this.context, source }, (inner) => script && inner.evaluate(script, [this.state], inner));
  }
}
