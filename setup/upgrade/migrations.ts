/** A step that brings a home's files from the format before `to` up to `to`. */
export interface Migration {
  to: number;
  summary: string;
  /** The files and folders that it changes, which are backed up first. */
  touches: string[];
  /** This runs again if the upgrade is killed, so it must cope with its own half-finished work. */
  run(root: string): void | Promise<void>;
}

/** Every migration, in order. Format 1 is the first format, so no migration leads to it. */
export const MIGRATIONS: readonly Migration[] = [];
