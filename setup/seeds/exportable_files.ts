/** Lists the files of a home that a seed may hold, and selects among them. @module */
import { join, relative } from "path";
import { entries, ifAccessible, realPath, stat } from "../../home/disk.ts";
import { UsageError } from "../../home/error.ts";
import { listFiles, locate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { partOf, SEED_KINDS, type SeedKind, SKILL_FOLDERS } from "./kinds.ts";

/** A file that could be exported. `source` is its path in the home, and `path` in the seed. */
export interface ExportableFile {
  source: string;
  path: string;
  kind: SeedKind;
  item?: string;
}

/** The names of Kevin's own skills, which every home has already. */
export function builtInSkills(): string[] {
  return entries(join(kevinRoot(), "skills")).map(({ name }) => name);
}

function seedPath(source: string): string {
  const folder = SKILL_FOLDERS.find((folder) => source.startsWith(`${folder}/`));
  return folder ? `skills${source.slice(folder.length)}` : source;
}

/** Whether a file's real path has the same kind as its name. A symlink could disguise a personal page. */
export function isRealPathSameKind(home: Home, { source, kind }: ExportableFile): boolean {
  const real = relative(home.root, realPath(join(home.root, source)));
  // People link the manual to a host's main instruction file. The host's other such files are personal overrides.
  if (kind === "manual" && MANIFESTS.some(({ instructionFiles }) => instructionFiles[0] === real)) return true;
  return partOf(seedPath(real))?.kind === kind;
}

/** A folder that may not be read has no files. An error further down still stops the export, which would be partial. */
function filesIn(home: Home, folder: string): string[] {
  return ifAccessible(() => locate(home, folder, "read")) ? listFiles(home, folder, "") : [];
}

/** Every file that could be exported. A skill that is in several hosts' folders is taken from the first. */
export function exportableFiles(home: Home): ExportableFile[] {
  const skills = new Set(builtInSkills());
  const skillFiles = SKILL_FOLDERS.flatMap((folder) =>
    entries(join(home.root, folder)).flatMap(({ name }) => {
      const files = skills.has(name) ? [] : filesIn(home, `${folder}/${name}`);
      if (!files.includes(`${folder}/${name}/SKILL.md`)) return [];
      skills.add(name);
      return files;
    })
  );
  const readmes = entries(join(home.root, LAYOUT.projects)).map(({ name }) => `${LAYOUT.projects}/${name}/README.md`);
  const single = [LAYOUT.identity, LAYOUT.soul, LAYOUT.manual, ...readmes].filter((path) =>
    stat(join(home.root, path))
  );
  return [...single, ...filesIn(home, "knowledge/concepts"), ...skillFiles].flatMap((source) => {
    const part = partOf(seedPath(source));
    return part ? [{ source, path: seedPath(source), ...part }] : [];
  });
}

/** The files that `included` names and `excluded` does not. Each entry is like `identity` or `concepts/pricing`. */
export function selectFiles(files: ExportableFile[], included: string[], excluded: string[]): ExportableFile[] {
  const matches = (pick: string, { kind, item, source }: ExportableFile): boolean =>
    [kind, `${kind}/${item}`, source].includes(pick);
  for (const pick of [...included, ...excluded]) {
    if (SEED_KINDS.includes(pick as SeedKind) || files.some((file) => matches(pick, file))) continue;
    throw new UsageError(
      `"${pick}" names nothing that a seed may hold. Pick from ${
        SEED_KINDS.join(", ")
      }, or one item, as in concepts/pricing.`,
    );
  }
  return files.filter((file) =>
    included.some((pick) => matches(pick, file)) && !excluded.some((pick) => matches(pick, file))
  );
}
