/** What a home has that a seed may hold. @module */
import { join, relative } from "path";
import { entries, realPath, stat } from "../../home/disk.ts";
import { RefusedPath, UsageError } from "../../home/error.ts";
import { listFiles } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { type Kind, KINDS, partOf, SKILL_FOLDERS } from "./kinds.ts";

/** A file that could be exported. `source` is its path in the home, and `path` in the seed. */
export interface Offered {
  source: string;
  path: string;
  kind: Kind;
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

/** Whether a file is what its name says. A link could give a personal page, or a session, the name of a concept. */
export function isGenuine(home: Home, { source, kind }: Offered): boolean {
  const real = relative(home.root, realPath(join(home.root, source)));
  // People link the manual to a host's main instruction file. Its other files are personal overrides.
  if (kind === "manual" && MANIFESTS.some(({ instructionFiles }) => instructionFiles[0] === real)) return true;
  return partOf(seedPath(real))?.kind === kind;
}

function filesIn(home: Home, folder: string): string[] {
  try {
    return listFiles(home, folder, "");
  } catch (error) {
    if (error instanceof RefusedPath) return [];
    throw error;
  }
}

/** Every file on offer. A skill that both hosts' folders have is taken from the first. */
export function offeredFiles(home: Home): Offered[] {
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

/** The files that picks such as `identity` or `concepts/pricing` name, less those that `excluded` names. */
export function picked(offered: Offered[], included: string[], excluded: string[]): Offered[] {
  const names = (pick: string, { kind, item, source }: Offered): boolean =>
    [kind, `${kind}/${item}`, source].includes(pick);
  for (const pick of [...included, ...excluded]) {
    if (KINDS.includes(pick as Kind) || offered.some((file) => names(pick, file))) continue;
    throw new UsageError(
      `"${pick}" names nothing that a seed may hold. Pick from ${
        KINDS.join(", ")
      }, or one item, as in concepts/pricing.`,
    );
  }
  return offered.filter((file) =>
    included.some((pick) => names(pick, file)) && !excluded.some((pick) => names(pick, file))
  );
}
