import { UsageError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, listInWords, slug } from "../../home/text.ts";
import { projectNames, projectsNamed } from "../index/project_folders.ts";
import { isSlip } from "../slips.ts";

/** Throws if no project has the typed name and one is a slip away from it. `otherwise` ends the message. */
export async function refuseNearMiss(home: Home, typed: string, otherwise: string): Promise<void> {
  const names = projectNames(home);
  if (projectsNamed(names, typed).length > 0) return;
  const near = names.filter((name) =>
    [name, name.split("/").at(-1)!].some((own) => isSlip(slug(own, own), slug(typed, typed)))
  );
  if (near.length === 0) return;
  const redact = await loadRedactor(home, "show");
  const meant = await redact(listInWords(near.slice(0, 3), "or"));
  throw new UsageError(
    `No project is named "${clip(await redact(typed), 80)}". Did you mean ${meant}? ${otherwise}`.trim(),
  );
}
