/** What tells the served app from the saved page. Every view is otherwise the same in both. @module */
import { type Context, createContext, useContext } from "hono/jsx";
import type { Library } from "../library/library.ts";

export type { JSX } from "hono/jsx/jsx-runtime";

/** The place that a view is rendered for. */
export interface Site {
  library: Library;
  /** Whether a server is behind the page, so that it can have forms. */
  isServed: boolean;
  /** The URL of an address, or of an anchor in its view. It is `undefined` for a view that the saved page lacks. */
  href(address: string, anchor?: string): string | undefined;
  /** The `id` that such an anchor has. */
  anchorId(address: string, anchor: string): string;
}

/** Gives the site to the views. */
export const SiteContext: Context<Site> = createContext<Site>(undefined as never);

/** The site that is being rendered. */
export function useSite(): Site {
  return useContext(SiteContext);
}

/** An address with a query. Empty values are left out. */
export function withQuery(address: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => value ? [[name, `${value}`]] : []);
  return given.length > 0 ? `${address}?${new URLSearchParams(given)}` : address;
}
