/** Parses the arguments of `kevin search`, and decides whose settings it uses. @module */
import { findHome } from "../../home/home.ts";
import { typedPath } from "../../home/places.ts";
import { isStoreVisible } from "../../home/secrets.ts";
import { clip } from "../../home/text.ts";
import { isEnabled } from "../enabled.ts";
import { SearchFailure } from "./failure.ts";
import { checkRequest, parseRequest, type SearchRequest } from "./request.ts";
import { homeScope, machineScope, type WebSearchScope } from "./scope.ts";

export const SEARCH_HELP = `Usage: kevin search [options] <question>
       kevin search --stdin

Search the web through the providers that you list in a settings file:

              In a home                  Elsewhere
  Settings    .state/search.toml         ~/.config/kevin/search.toml
  Keys        kevin secret set NAME      NAME=value in ~/.config/kevin/.env, mode 600

  [providers.searxng]                    # no key
  url = "http://127.0.0.1:8888"
  [providers.brave]                      # BRAVE_API_KEY; likewise tavily and jevlin

Options:
  --tier <tier>        fast, balanced or max
  --recency <age>      day, week, month or year
  --domain <hosts>     only these hosts, with commas between them
  --max-results <n>    1 to 25, from each provider
  --json               print the envelope
  --stdin              read one request, such as {"version":1,"query":"basil"}, and print the envelope
  --user               never use a home's settings, as the installed skill does
  --home <dir>         the home (default: the one that holds this folder)

Exit status: 0 served, 1 no answer or unreadable settings, 2 wrong usage, 3 refused or no provider, 4 provider's fault.`;

const SWITCHES = ["stdin", "user", "json", "yes"];

/** Maps each option that takes a value to its field in the request. */
const FIELDS: Record<string, (text: string) => object> = {
  "tier": (tier) => ({ tier }),
  "recency": (recency) => ({ recency }),
  "domain": (text) => ({ domain_filter: text.split(",").map((host) => host.trim()) }),
  "max-results": (text) => ({ max_results: Number(text) }),
};

interface CommandLine {
  options: Map<string, string>;
  words: string[];
  home?: string;
}

/** Parses the arguments. An allow rule permits any extra arguments, so a repeated option is refused. */
export function parseCommandLine(args: string[]): CommandLine {
  // In a home, the launcher appends `--home=` with the home's real path.
  const launcher = args.at(-1)?.startsWith("--home=") ? args.at(-1)!.slice(7) : undefined;
  const rest = args.slice(0, launcher === undefined ? undefined : -1);
  const [options, words] = [new Map<string, string>(), [] as string[]];
  for (let arg; (arg = rest.shift()) !== undefined;) {
    if (arg === "--") words.push(...rest.splice(0));
    else if (!/^--?[a-z][\w-]*(?:=|$)/i.test(arg)) words.push(arg);
    else {
      const [, name = "", given] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg === "-y" ? "--yes" : arg)!;
      const takesValue = name === "home" || Object.hasOwn(FIELDS, name);
      const value = takesValue
        ? given ?? rest.shift()
        : SWITCHES.includes(name) && given === undefined
        ? ""
        : undefined;
      if (value === undefined || options.has(name)) {
        const problem = options.has(name) ? "is given twice" : takesValue ? "needs a value" : "is not an option";
        throw new SearchFailure("invalid_flags", `${clip(arg, 60)} ${problem}. See \`kevin search --help\`.`);
      }
      options.set(name, value);
    }
  }
  return { options, words, home: launcher ?? options.get("home") };
}

/** The request on the command line, or on standard input. */
export function requestOf({ options, words }: CommandLine, readInput: () => Uint8Array): SearchRequest {
  const fields = [...options].flatMap(([name, text]) => FIELDS[name]?.(text) ?? []);
  if (options.has("stdin")) {
    if (words.length > 0) throw new SearchFailure("unexpected_argument", "With --stdin, the query is in the request.");
    if (fields.length > 0) throw new SearchFailure("invalid_flags", "With --stdin, the options are in the request.");
    return parseRequest(readInput());
  }
  if (words.length === 0) throw new SearchFailure("missing_query", 'Say what to search for: kevin search "question".');
  return checkRequest(Object.assign({ version: 1, query: words.join(" ") }, ...fields));
}

function homeHolding(folder: string): string | undefined {
  try {
    return findHome(typedPath(folder));
  } catch (error) {
    // If the launcher found no home, its flags deny reading this folder.
    if (error instanceof Deno.errors.NotCapable) return undefined;
    throw error;
  }
}

/** Any folder can be made to look like a home, so `--user`, which runs without approval, refuses to use one. */
export async function scopeOf({ options, home: folder }: CommandLine): Promise<WebSearchScope> {
  if (folder === undefined) return machineScope();
  const useTool = "In a Kevin home, search with the `web_search` tool. If there is none, use the host's own search.";
  const root = homeHolding(folder);
  if (root === undefined) throw new SearchFailure("invalid_flags", `${folder} is not in a Kevin home.`);
  if (options.has("user")) throw new SearchFailure("use_web_search", useTool);
  const home = (await import("../../policy/open_home.ts")).openHome(root);
  if (!isEnabled(home.policy, "search")) {
    throw new SearchFailure(
      "not_connected",
      "This home's search pack is off. The user can run `kevin pack enable search`.",
    );
  }
  if (!isStoreVisible(home)) throw new SearchFailure("use_web_search", `This shell has no keys. ${useTool}`);
  return homeScope(home);
}
