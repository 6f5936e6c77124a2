/**
 * Makes up an engineer's week of 45 coding sessions from model-written parts. Each decision and finding in
 * `working_week.txt` is planted once, in one of the places where people and models put such things.
 * @module
 */
import { fingerprint } from "../home/fingerprint.ts";
import { type Block, formatBlock, formatHeader } from "../sessions/format.ts";
import { sessionPath } from "../sessions/names.ts";

const SESSIONS = 45;
const PROJECTS = ["billing", "storefront", "search", "platform", "mobile"];
const NOUNS = "invoice order session tenant refund report upload webhook cart ledger token export".split(" ");
const ROLES = "handler service worker parser client store mapper scheduler".split(" ");

/** A planted sentence, and the project of the session that has it. */
export interface Planted {
  text: string;
  project: string;
}

let state = 1;
const below = (limit: number): number => (state = state * 48271 % 2147483647) % limit;
const pick = <T>(list: T[]): T => list[below(list.length)]!;
const some = (least: number, most: number, make: () => string): string[] =>
  Array.from({ length: least + below(most - least + 1) }, make);

const SLOTS: Record<string, () => string> = {
  noun: () => pick(NOUNS),
  role: () => pick(ROLES),
  file: () => `src/${pick(NOUNS)}s/${pick(NOUNS)}_${pick(ROLES)}.ts`,
  fn: () =>
    `${pick(["load", "save", "parse", "build", "check", "sync"])}${pick(NOUNS).replace(/^./, (c) => c.toUpperCase())}`,
  n: () => String(2 + below(400)),
  hex: () => fingerprint(String(below(1e9))),
  clock: () => [below(24), below(60), below(60)].map((part) => String(part).padStart(2, "0")).join(":"),
};
const from = (...templates: string[]) => (): string => pick(templates).replace(/\$(\w+)/g, (_, slot) => SLOTS[slot]!());

const request = from(
  "The $noun $role throws when the $noun is empty. Can you find out why and fix it?",
  "Add a test for $fn that covers a missing $noun, then make it pass.",
  "Why does $file call $fn twice? Tidy it up if there is no reason.",
  "Please move the $noun logic out of the $role and into its own module. Keep the public names as they are.",
  "CI is red on the $noun branch again, have a look.",
  "ok, now do the same for the $noun $role",
);
const narration = from(
  "Let me look at how the $noun $role is set up.",
  "I'll start by reading `$file` to see where `$fn` is called.",
  "Now let me run the tests for the $noun $role.",
  "Good. Now I'll update the callers in `$file`.",
  "I see the issue. Let me check the $noun fixtures too.",
  "That leaves the $noun $role, which I have not opened yet.",
  "The $noun $role passes its result straight to `$fn`. Let me trace it from there.",
  "Ich schaue mir zuerst `$file` an.",
);
const explanation = from(
  "`$fn` now returns early when the $noun is missing, so the $role no longer sees an undefined value.",
  "I moved the $noun checks into `$file` and left a thin wrapper for the old callers.",
  "The $noun $role was building the same query twice, once for the count and once for the rows.",
  "All $n tests in the $noun suite pass, and the type check is clean.",
  "I did not change the $noun $role, although it has the same pattern in two places.",
  "The new test covers an empty $noun, a duplicate and one that belongs to another $noun.",
  "This keeps the behaviour of `$fn` the same for every existing $noun.",
);
const bullet = from("- `$file`: `$fn` takes the $noun as an argument", "- Added $n lines of tests for the $noun $role");
const codeLine = from(
  "  const $noun = await $fn(ctx, { id: input.id, limit: $n });",
  '  if (!$noun) throw new NotFoundError("$noun", input.id);',
  '  await $role.enqueue({ kind: "$noun", attempt: $n });',
  "  expect($fn($noun)).toEqual({ ok: true, count: $n });",
  "  // The $role owns the $noun from here on.",
);
const logLine = from(
  "2026-05-04T$clock.120Z INFO  [$role] handled $noun id=$hex in $n ms",
  "2026-05-04T$clock.482Z WARN  [$role] retrying $noun attempt=$n",
  "2026-05-04T$clock.907Z ERROR [$role] $fn failed: connection reset by peer",
  "    at $fn (/app/$file:$n:17)",
);
const work = from(
  'ran `rg -n "$fn" src`, `git log --oneline -5 -- $file`',
  "changed `$file`, `$file`; ran `pnpm vitest run src/$noun`",
  "changed `$file`; failed `pnpm tsc --noEmit`",
  "ran `pnpm vitest run $file`, `pnpm lint`",
);

const code = (): string =>
  `\`\`\`ts\nexport async function ${SLOTS.fn!()}(ctx, input) {\n${some(5, 16, codeLine).join("\n")}\n}\n\`\`\``;
const log = (): string => some(8, 24, logLine).join("\n");
const prose = (): string => some(1, 3, explanation).join(" ");

interface Exchange {
  prompt: string;
  interim: string[];
  reply: string;
}

function plainExchange(): Exchange {
  const paste = below(6) === 0 ? pick([`\n\n${log()}`, `\n\n\`\`\`\n${log()}\n\`\`\``]) : "";
  const parts = [prose(), ...below(4) > 0 ? [code()] : [], ...below(2) ? [some(2, 4, bullet).join("\n")] : [], prose()];
  return { prompt: request() + paste, interim: some(1, 5, narration), reply: parts.join("\n\n") };
}

/** The places where a sentence can be planted, by who says it. */
const PLACES: Record<string, ((text: string) => Partial<Exchange>)[]> = {
  user: [
    (text) => ({ prompt: `${request()} ${text} ${request()}` }),
    (text) => ({ prompt: `${request()}\n${log()}\n${text}\n${log()}` }),
    (text) => ({ prompt: `\`\`\`\n${log()}\n\`\`\`\n${text}` }),
  ],
  agent: [
    (text) => ({ reply: `${prose()}\n\n${prose()} ${text} ${prose()}\n\n${code()}\n\n${prose()}` }),
    (text) => ({ reply: `${prose()}\n\n${bullet()}\n- ${text}\n${bullet()}\n\n${prose()}` }),
    (text) => ({ reply: `${prose()}\n\n${code()}\n${text}\n\n${code()}` }),
    (text) => ({ interim: [narration(), `${text} ${narration()}`, narration()] }),
    (text) => ({ reply: `${prose()}\n\n| Where | What |\n| --- | --- |\n| ${SLOTS.file!()} | ${text} |` }),
  ],
};

function sessionText(header: Parameters<typeof formatHeader>[0], exchanges: Exchange[]): string {
  const blocks = exchanges.flatMap(({ prompt, interim, reply }) => [
    ["user", prompt],
    ...interim.flatMap((text) => [["assistant", text], ["work", work()]]),
    ["assistant", reply],
  ]).map(([kind, text], at) => {
    const mark = { id: fingerprint(`${header.id} ${at}`), read: `${at * 4100}:${SLOTS.hex!().slice(0, 6)}` };
    const time = `${new Date(Date.parse(header.started) + at * 30_000).toISOString().slice(0, 19)}+00:00`;
    return formatBlock((kind === "work" ? { kind, mark, text } : { kind, mark, time, text }) as Block);
  });
  return formatHeader(header) + blocks.join("");
}

/** The session files of five days from `monday` on, by path, and what is planted in them. It is the same each time. */
export function workingWeek(monday: Temporal.PlainDate): { files: Map<string, string>; planted: Planted[] } {
  state = 1;
  const facts = Deno.readTextFileSync(new URL("working_week.txt", import.meta.url)).match(/^(?:user|agent) .*/gm)!;
  const [files, planted]: [Map<string, string>, Planted[]] = [new Map(), []];
  const used: Record<string, number> = { user: 0, agent: 0 };
  for (let n = 0; n < SESSIONS; n++) {
    const project = pick(PROJECTS);
    // Most sessions are short, and one in nine runs all afternoon.
    const exchanges = Array.from({ length: n % 9 === 5 ? 20 + below(10) : 3 + below(7) }, plainExchange);
    for (const [nth, fact] of facts.filter((_, at) => at % SESSIONS === n).entries()) {
      const [who, text] = fact.split(/(?<=^\w+) /) as [string, string];
      Object.assign(exchanges[(n + nth) % exchanges.length]!, PLACES[who]![used[who]!++ % PLACES[who]!.length]!(text));
      planted.push({ text, project });
    }
    const started = `${monday.add({ days: Math.floor(n / 9) })}T${String(9 + n % 9).padStart(2, "0")}:00:00+00:00`;
    const header = {
      id: `week-${fingerprint(String(n))}`,
      host: n % 3 ? "claude" : "codex",
      started,
      cwd: "/src",
      project,
    };
    files.set(sessionPath(header), sessionText(header, exchanges));
  }
  return { files, planted };
}
