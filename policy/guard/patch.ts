/** The files that a patch in the `apply_patch` format adds, changes, deletes or moves to. */
export function patchedPaths(patch: string): string[] {
  return patch.split("\n").flatMap((line) => {
    const path = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/s.exec(line.trim())?.[1]?.trim();
    return path ? [path] : [];
  });
}
