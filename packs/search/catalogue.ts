/** The providers that Kevin knows, as data, so that permissions can be worked out without loading their code. @module */

/** What is known of a provider before it is called. */
export interface ProviderFacts {
  title: string;
  /** Its API's base URL. Without one, the user runs the provider and must give it. */
  url?: string;
  /** The name of its key. */
  key?: string;
}

/** A provider's name in the settings. */
export type ProviderName = "searxng" | "brave" | "tavily" | "jevlin";

/** Each provider. */
export const CATALOGUE: Record<ProviderName, ProviderFacts> = {
  searxng: { title: "SearXNG" },
  brave: { title: "Brave", url: "https://api.search.brave.com", key: "BRAVE_API_KEY" },
  tavily: { title: "Tavily", url: "https://api.tavily.com", key: "TAVILY_API_KEY" },
  jevlin: { title: "Jevlin", url: "https://api.jevlin.ai", key: "JEVLIN_API_KEY" },
};

/** The secret that holds headers for the OTLP endpoint, as `name=value,name=value`. */
export const OTLP_HEADERS = "OTLP_HEADERS";
