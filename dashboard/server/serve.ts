/** Starts the dashboard's web server. @module */
import { Hono } from "hono";
import { KevinError } from "../../home/error.ts";
import { loadAssets } from "../views/frame.tsx";
import { dashboardApp } from "./app.tsx";
import { gate, newKey } from "./gate.ts";
import { LiveHome } from "./live_home.ts";
import type { Services } from "./services.ts";

/** Where a dashboard is served. */
export interface Addresses {
  /** The address for the user, which holds the key. */
  url: string;
  /** The address to start a browser with. It redirects to `url` once. */
  singleUseUrl: string;
}

/** Listens on loopback, and returns once the home has been read. Port 0 is any free one. */
export async function serveDashboard(root: string, port: number, services: Services): Promise<Addresses> {
  const [key, ticket] = [newKey(), newKey()];
  const [assets, live] = [await loadAssets("served"), new LiveHome(root, services)];
  const app = new Hono()
    .use(gate(key, ticket, () => port, assets.policy))
    .route("/", dashboardApp(live, `/${key}`, assets));
  try {
    ({ port } = Deno.serve({ hostname: "127.0.0.1", port, onListen: () => {} }, app.fetch).addr);
  } catch (error) {
    const isTaken = error instanceof Deno.errors.AddrInUse;
    if (!isTaken && !(error instanceof Deno.errors.PermissionDenied)) throw error;
    throw new KevinError(
      `Port ${port} is ${isTaken ? "in use" : "not open to you"}. Give another with --port, or leave that out.`,
    );
  }
  await live.library();
  return { url: `http://127.0.0.1:${port}/${key}/`, singleUseUrl: `http://127.0.0.1:${port}/${ticket}/` };
}
