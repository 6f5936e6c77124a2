/** Turns the path rules into real paths, each with what a command may do there. Both systems' sandboxes start here. @module */
import { basename, dirname, join } from "path";
import { entries, isWithin } from "../home/disk.ts";
import { mountedPaths, readMounts } from "../home/mounts.ts";
import { matchFinder } from "./matches.ts";
import type { PathRules } from "./rules.ts";
import { type Sighting, type Survey, withParents } from "./survey.ts";

/** A real path that a command may not write, or may not read either. */
export interface Restriction extends Sighting {
  isHidden: boolean;
}

/** What one command may do with files. */
export interface Confinement {
  /** The real paths that it may write, apart from the restrictions. */
  writable: string[];
  restrictions: Restriction[];
  /** The links in the home that lead to a read-only path. Replacing one would be as good as writing that path. */
  links: string[];
}

/** Looks up the rules' paths on the disk. `home` is a real path. */
export function confine(survey: Survey, { writable, readOnly, hidden }: PathRules, home: string): Confinement {
  const matchesOf = matchFinder(survey, [...readOnly, ...hidden], home);
  const mounts = readMounts();
  const otherPaths = ({ real, kind }: Sighting): string[] =>
    kind === "missing"
      ? mountedPaths(dirname(real), mounts).map((folder) => join(folder, basename(real)))
      : mountedPaths(real, mounts);
  const restrict = (paths: string[], isHidden: boolean): Restriction[] =>
    paths.flatMap((path) => {
      const seen = survey.look(path);
      return [seen.real, ...otherPaths(seen)].map((real) => ({ ...seen, real, isHidden }));
    });
  const unwritable = matchesOf(readOnly);
  return {
    writable: writable.map((path) => survey.look(path)).filter(({ kind }) => kind === "folder" || kind === "file")
      .map(({ real }) => real),
    // A link may lead to a device, or to a folder above the home.
    restrictions: [...restrict(matchesOf(hidden), true), ...restrict(unwritable, false)]
      .filter(({ real, isHidden }) => !/^\/(dev|proc)\/(?!shm\/)/.test(real) && !(isHidden && isWithin(home, real))),
    links: [...new Set(unwritable.flatMap(withParents))]
      .filter((path) => path !== home && isWithin(path, home) && survey.isLink(path))
      .map((path) => join(survey.look(dirname(path)).real, basename(path))),
  };
}

/** The files and folders in a folder, without its links. A new one makes the plan stale. */
export function childrenOf(survey: Survey, folder: string): string[] {
  survey.find([folder], ["-maxdepth", "1", "!", "-perm", "-1000"]);
  return entries(folder).map(({ name }) => `${folder}/${name}`)
    .filter((path) => !survey.isLink(path) && survey.look(path).kind !== "missing");
}
