/** How the hosts are given a home's other MCP servers. @module */
import type { Json } from "../home/json_value.ts";
import type { WiredServer } from "./wiring.ts";

/** A file of the user's, outside the home, from which a host takes the home's servers. */
export interface ServerRegistry {
  /** The absolute path of that file. */
  file(): string;
  /** Whether the file gives the home at `root` these servers, and no other of Kevin's. */
  isCurrent(root: string, servers: WiredServer[]): boolean;
  /** The names under which the user has put servers of their own there. Kevin leaves those alone. */
  ownNames(root: string): string[];
  write(root: string, servers: WiredServer[]): Promise<void>;
}

/** Whether the arguments of a server in a host's settings are those of Kevin's launcher. */
export function isLauncher(args: Json | undefined): boolean {
  return Array.isArray(args) && args[0] === "server" && args[1] === "run" && String(args[3]).startsWith("--home=");
}
