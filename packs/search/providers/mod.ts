import type { ProviderName } from "../catalogue.ts";
import { brave } from "./brave.ts";
import { jevlin } from "./jevlin.ts";
import type { Provider } from "./provider.ts";
import { searxng } from "./searxng.ts";
import { tavily } from "./tavily.ts";

/** Each provider's adapter. */
export const PROVIDERS: Record<ProviderName, Provider> = { searxng, brave, tavily, jevlin };
