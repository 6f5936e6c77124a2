import type { HostEvent } from "./opencode.ts";

/** What the user has answered "Allow always" to. For a file, OpenCode takes that to mean every file, until it quits. */
export class LastingApprovals {
  readonly #open = new Map<string | undefined, HostEvent["properties"]>();
  /** The paths that the user was shown, by permission. */
  readonly #shown = new Map<string | undefined, string[]>();

  /** Takes one of OpenCode's events. */
  onEvent({ type, properties }: HostEvent): void {
    if (type === "permission.asked") this.#open.set(properties.id, properties);
    if (type !== "permission.replied") return;
    const { permission, patterns = [] } = this.#open.get(properties.requestID) ?? {};
    this.#open.delete(properties.requestID);
    if (properties.reply === "always") this.#shown.set(permission, [...this.#shown.get(permission) ?? [], ...patterns]);
  }

  /** Whether OpenCode would no longer ask about a path, although the user has not approved that one. */
  skipsAsking(permission: string, path: string): boolean {
    return this.#shown.get(permission)?.includes(path) === false;
  }
}
