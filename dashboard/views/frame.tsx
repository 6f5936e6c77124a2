/** The document around the views: its head, its navigation and its content security policy. @module */
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { sha256 } from "../../home/hash.ts";
import { kevinRoot } from "../../home/places.ts";
import { type JSX, type Site, SiteContext, useSite } from "./site.ts";
import style from "./style.css" with { type: "text" };

/** The parts of the dashboard, by address. */
const PARTS = {
  "": "Today",
  tasks: "Tasks",
  memory: "Memory",
  sessions: "Sessions",
  reports: "Reports",
  health: "Health",
};

/** The address of one of the dashboard's parts. */
export type Part = keyof typeof PARTS;

/** A page's script, and the policy that lets the page run that alone and load nothing. */
export interface Assets {
  script: string;
  policy: string;
}

/** Loads the script that the build made for the served app or the saved page. */
export async function loadAssets(name: "served" | "saved"): Promise<Assets> {
  const script = Deno.readTextFileSync(`${kevinRoot()}/dist/browser-${name}/main.js`);
  const hash = async (source: string): Promise<string> =>
    `'sha256-${Uint8Array.fromHex(await sha256(source)).toBase64()}'`;
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    // The only image is the tab's icon.
    "img-src data:",
    `style-src ${await hash(style)}`,
    `script-src ${await hash(script)}`,
    ...name === "served" ? ["connect-src 'self'"] : [],
  ];
  return { script, policy: policy.join("; ") };
}

/** Renders a part of a page. */
export function render(site: Site, view: Child): string {
  return `${<SiteContext.Provider value={site}>{view}</SiteContext.Provider>}`;
}

/** What the frame is given. */
interface FrameProps {
  assets: Assets;
  title: string;
  part?: Part;
  /** What the script needs to know, as `data-` attributes of the body. */
  data: Record<string, string | number>;
  /** Says when the page was saved, beside the agent's name. */
  asOf?: string;
  /** What the script shows once the page is out of date. */
  outdated: Child;
  query?: string;
  results?: Child;
  children: Child;
}

/** A whole HTML document. */
export function Frame(
  { assets, title, part, data, asOf, outdated, query, results, children }: FrameProps,
): JSX.Element {
  const { href, library: { agent } } = useSite();
  const icon = `${(
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
      <text y="13" font-size="13">{agent.emoji}</text>
    </svg>
  )}`;
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content={assets.policy} />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{title} · {agent.name}</title>
          <link rel="icon" href={`data:image/svg+xml,${encodeURIComponent(icon.toWellFormed())}`} />
          <style>{raw(style)}</style>
          <script>{raw(assets.script)}</script>
        </head>
        <body {...Object.fromEntries(Object.entries(data).map(([name, value]) => [`data-${name}`, value]))}>
          <header class="top">
            <p class="agent">{agent.emoji} {agent.name} {asOf && <span>{asOf}</span>}</p>
            <nav class="parts" aria-label="Main">
              {Object.entries(PARTS).map(([address, name]) => (
                <a href={href(address)} data-part={address} aria-current={address === part ? "page" : undefined}>
                  {name}
                </a>
              ))}
            </nav>
            <div class="tools" role="search">
              <label>
                <input
                  id="search"
                  type="search"
                  value={query}
                  placeholder="Search"
                  aria-label="Search everything"
                  autocomplete="off"
                  maxlength={500}
                />
                <kbd>/</kbd>
              </label>
              <button id="theme" type="button" aria-label="Switch between light and dark" title="Light or dark" />
            </div>
          </header>
          <main>
            <div role="alert">
              <p id="outdated" class="note" hidden>{outdated}</p>
            </div>
            <p id="matches" role="status"></p>
            <div id="results">{results}</div>
            <div id="views">{children}</div>
            <div id="toast" role="status"></div>
          </main>
          <footer class="keys">
            <span>
              <kbd>/</kbd> search
            </span>
            <span>
              <kbd>j</kbd> <kbd>k</kbd> move
            </span>
            <span>
              <kbd>Enter</kbd> open
            </span>
            {asOf === undefined && [
              <span>
                <kbd>x</kbd> close or reopen
              </span>,
              <span>
                <kbd>n</kbd> add
              </span>,
              <span>
                <kbd>e</kbd> edit
              </span>,
            ]}
            <span>
              <kbd>Esc</kbd> clear
            </span>
          </footer>
        </body>
      </html>
    </>
  );
}
