/** A step that brings a home's files from the format before `to` up to `to`. */
export interface Migration {
  to: number;
  summary: string;
  /** The files and folders that it changes, which are backed up first. */
  touches: string[];
  /** Runs again after a kill, so it must finish whatever part of its own work it finds. */
  run(root: string): void | Promise<void>;
}

/** Every migration, in order. Format 1 is the first, so it has none. */
export const MIGRATIONS: readonly Migration[] = [];
