/** Opens a home's dashboard in Chromium. @module */
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import type { ScratchHome } from "../support/home.ts";
import { which } from "../support/which.ts";

export const DESKTOP = { width: 1200, height: 900 };
export const PHONE = { width: 360, height: 720 };

/** A browser with one page. */
export interface DashboardBrowser extends AsyncDisposable {
  browser: Browser;
  page: Page;
  /** Every URL that the page has requested, and every error that it has logged. */
  requests: string[];
  errors: string[];
  /** Saves the dashboard again and loads it. */
  showSaved(): Promise<void>;
  /** The text of each visible element that fits a selector. */
  visible(selector: string): Promise<string[]>;
  /** What axe-core finds serious on the page, and whether the page is wider than the window. */
  faults(): Promise<string[]>;
}

/** Starts Chromium, with the scratch machine's environment. */
export async function launchBrowser(home: ScratchHome): Promise<DashboardBrowser> {
  const browser = await chromium.launch({
    executablePath: which("chromium"),
    env: { ...home.machine.env, TMPDIR: "/tmp" },
  });
  const page = await browser.newPage({ viewport: DESKTOP });
  const [requests, errors]: [string[], string[]] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return {
    browser,
    page,
    requests,
    errors,
    async showSaved() {
      await page.goto("about:blank");
      await page.goto(pathToFileURL((await home.tool("dashboard")).path).href);
    },
    visible: (selector) => page.locator(`${selector}:visible`).allInnerTexts(),
    async faults() {
      if (!await page.evaluate("'axe' in window")) await page.evaluate(axe.source);
      return await page.evaluate(`(async () => {
        // Axe would otherwise walk every hidden view of the saved page.
        const hidden = [...document.querySelectorAll(".view:not(.current)")];
        hidden.forEach((view) => view.remove());
        const { violations } = await axe.run({ resultTypes: ["violations"] });
        document.getElementById("views").append(...hidden);
        const { scrollWidth, clientWidth } = document.documentElement;
        return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
          .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ": " + html))
          .concat(scrollWidth > clientWidth ? "wider than the window" : []);
      })()`);
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
