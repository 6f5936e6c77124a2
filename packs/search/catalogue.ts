/** The supported providers as data, so that permissions can be computed without loading their code. @module */

interface ProviderInfo {
  title: string;
  /** The default base URL. A self-hosted provider has none, so the user must set it. */
  url?: string;
  /** The name of the secret that holds the API key. */
  key?: string;
}

export type ProviderName = "searxng" | "brave" | "tavily" | "jevlin";

export const CATALOGUE: Record<ProviderName, ProviderInfo> = {
  searxng: { title: "SearXNG" },
  brave: { title: "Brave", url: "https://api.search.brave.com", key: "BRAVE_API_KEY" },
  tavily: { title: "Tavily", url: "https://api.tavily.com", key: "TAVILY_API_KEY" },
  jevlin: { title: "Jevlin", url: "https://api.jevlin.ai", key: "JEVLIN_API_KEY" },
};

/** The secret that holds headers for the OTLP endpoint, as `name=value,name=value`. */
export const OTLP_HEADERS = "OTLP_HEADERS";
