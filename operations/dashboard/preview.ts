/** What a new session would be told, for the dashboard. @module */
import type { BriefingPreview } from "../../dashboard/views/briefing.tsx";
import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import { readLinks } from "../../home/links.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/mod.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { readHomeFile } from "../session_start/home_files.ts";
import { previewContext } from "../session_start/hook.ts";

/** The preview for a host and a linked project. A name that the home does not have gives the first host, or the home. */
export async function previewSession(
  home: HomeWithPolicy,
  hostName?: string,
  projectName?: string,
): Promise<BriefingPreview> {
  const wired = readWiringState(home.root)?.hosts;
  const hosts = wired?.length ? wired : [...HOST_NAMES];
  const host = hosts.find((name) => name === hostName) ?? hosts[0]!;
  const links = readLinks().filter((link) => link.home === home.root);
  const link = links.find(({ project }) => project === projectName);
  const context = await previewContext({ home, host, project: link?.project }, link?.folder ?? home.root);

  const { unloadedFiles, skipsInstructions } = HOSTS[host];
  const redact = await loadRedactor(home, "store");
  const files: BriefingPreview["files"] = [];
  for (const path of link ? [] : [...IDENTITY_STACK, ...skipsInstructions ? [] : [LAYOUT.manual], ...INDEXES]) {
    const text = unloadedFiles.atRoot.includes(path)
      ? undefined
      : await readHomeFile(home, path, redact).catch(() => undefined);
    if (text) files.push({ path, text });
  }
  return {
    host,
    hosts,
    project: link?.project,
    projects: [...new Set(links.map(({ project }) => project))],
    context,
    files,
  };
}
