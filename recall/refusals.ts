/** The failures of file access that a search goes on after. @module */
import { ifPresent } from "../home/disk.ts";
import { RefusedPath } from "../home/error.ts";

/** Runs a read, giving `undefined` for a path that is gone or that Kevin may not read. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return ifPresent(read);
  } catch (error) {
    const { NotCapable, PermissionDenied, IsADirectory } = Deno.errors;
    if ([RefusedPath, NotCapable, PermissionDenied, IsADirectory].some((kind) => error instanceof kind)) {
      return undefined;
    }
    throw error;
  }
}

/** Whether the file system or the policy refused a write. A read-only or full disk has no error class of its own. */
export function isWriteFailure(error: unknown): boolean {
  return error instanceof RefusedPath || error instanceof Deno.errors.PermissionDenied ||
    error instanceof Deno.errors.NotCapable ||
    (error instanceof Error && /os error (?:28|30|69|122)\b/.test(error.message));
}
