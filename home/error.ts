/** A failure that the user can act on. Its message says what failed, why, and the way out. */
export class KevinError extends Error {
  override name = "KevinError";
}

/** A request that is wrong in itself, whatever the state of the home. The CLI exits 2 for it. */
export class UsageError extends KevinError {
  override name = "UsageError";
}

/** The message to show for any thrown value. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error for a path that Kevin is not allowed to read or write. */
export class RefusedPath extends KevinError {
  constructor(path: string, access: "read" | "write", reason: string) {
    super(`Cannot ${access} ${path}: ${reason}.`);
  }
}
