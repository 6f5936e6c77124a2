/** Lists the links, and the homes that a folder could be linked to. @module */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { type Link, readLinks } from "../../home/links.ts";
import { userHome } from "../../home/places.ts";
import { shellWord } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import { openHome } from "../../policy/open_home.ts";
import { launchedHomesIn } from "../launch/launch_folder.ts";

/** One line of `kevin links`. */
export interface ListedLink extends Pick<Link, "folder" | "project"> {
  /** It is given when the list has the links of several homes. */
  home?: string;
  /** Why the link does nothing, and what to do about it. */
  problem?: string;
}

/** Why a link does nothing, if its folder or its home is not where it was. */
export function linkProblem({ folder, home }: Link): { detail: string; fix: string; isHomeGone?: true } | undefined {
  const unlink = `\`kevin unlink ${shellWord(folder)}\``;
  if (!stat(folder)?.isDirectory) {
    return { detail: "The folder was moved or deleted.", fix: `Link it at its new path, or run ${unlink}.` };
  }
  if (stat(join(home, LAYOUT.marker))) return undefined;
  return {
    detail: `Its home, ${home}, was moved or deleted.`,
    fix: `Run \`kevin init\` in that home, or ${unlink}.`,
    isHomeGone: true,
  };
}

/** The links of the home at `root`, or else of every home. */
export function listLinks(root: string | undefined): ListedLink[] {
  const links = readLinks().filter(({ home }) => root === undefined || home === root);
  const hasManyHomes = links.some(({ home }) => home !== links[0]!.home);
  return links.map((link) => {
    const problem = linkProblem(link);
    return {
      folder: link.folder,
      project: link.project,
      ...hasManyHomes && { home: link.home },
      ...problem && { problem: `${problem.detail} ${problem.fix}` },
    };
  });
}

/** The home that `kevin link` is for. People type it in the folder to link, so outside a home it takes the only one. */
export function homeToLink(call: Call): Home {
  if (call.folder !== undefined || (call.root !== undefined && stat(join(call.root, LAYOUT.sentinel)))) {
    return call.home;
  }
  const known = [join(userHome(), "kevin"), ...launchedHomesIn("/"), ...readLinks().map(({ home }) => home)];
  const homes = new Set(
    known.filter((root) => stat(join(root, LAYOUT.sentinel))).map((root) => Deno.realPathSync(root)),
  );
  return homes.size === 1 ? openHome([...homes][0]!) : call.home;
}
