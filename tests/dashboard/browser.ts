/** Opens a home's dashboard in Chromium. @module */
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import type { ScratchHome } from "../support/home.ts";
import { which } from "../support/which.ts";

/** A browser with one page. */
export interface DashboardBrowser extends AsyncDisposable {
  page: Page;
  /** Every URL that the page has requested, and every error that it has logged. */
  requests: string[];
  errors: string[];
  /** Writes the dashboard again and loads it. */
  show(): Promise<void>;
}

/** Starts Chromium, with the scratch machine's environment. */
export async function launchBrowser(home: ScratchHome): Promise<DashboardBrowser> {
  const browser = await chromium.launch({
    executablePath: which("chromium"),
    env: { ...home.machine.env, TMPDIR: "/tmp" },
  });
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const [requests, errors]: [string[], string[]] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return {
    page,
    requests,
    errors,
    show: async () => void await page.goto(pathToFileURL((await home.tool("dashboard")).path).href),
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
