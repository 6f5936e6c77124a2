/** The one rule for the second copy that a sync tool makes of a file which two machines changed. @module */
import { dirname } from "path";
import { entries, ifAccessible, stat, textOrEmpty } from "./disk.ts";
import { IDENTITY_STACK, LAYOUT } from "./layout.ts";

/** What Syncthing, and then Dropbox and Nextcloud in any of their main languages, put before the extension. */
const SURE_MARK =
  /(?:(?:\.sync-conflict-\d{8}-\d{6}(?:-\w+)?){1,9}| \([^/]*(?:conflicted copy|(?:confli[ct]t?|konflikt|競合|冲突)[^/]*\d{4}-\d\d-\d\d)[^/]*\))(?=\.\w+$)/i;
/** iCloud only adds a number, and Dropbox sometimes one in brackets. People do that too, so it counts only after a name such as Kevin gives. */
const NUMBER_MARK = /(?<=\/(?:[^\s/\p{Lu}]+|TASKS|README)) (?:[2-9]|[1-9]\d|\([1-9]\d?\))(?=\.\w+$)/u;
const OWN_NAME =
  /\/(?:\d{4}-[^/]*|(?:(?:knowledge|memory|reports)\/index|memory\/replaced|projects\/(?:TASKS|[^/]+\/README))\.md|\.state\/records\/.*)$/;

/** The path of the file that this one's name says it is a copy of. It opens neither. */
export function originalOf(path: string): string | undefined {
  if (!path.includes(" ", path.lastIndexOf("/")) && !path.includes(".sync-")) return undefined;
  const original = path.replace(SURE_MARK.test(path) ? SURE_MARK : NUMBER_MARK, "");
  return original === path ? undefined : original;
}

function identityOf(file: string): string | undefined {
  const text = textOrEmpty(file);
  return (/^(?:id|session):.*/m.exec(text) ?? /^title:.*/m.exec(text))?.[0].trim();
}

/** Whether a file, given by its absolute path, is a conflict copy of `original`, which by default is beside it. */
export function isConflictCopy(file: string, original = originalOf(file)): boolean {
  if (!original || !ifAccessible(() => stat(original))) return false;
  if (SURE_MARK.test(file)) return true;
  const identity = identityOf(original);
  return identity === identityOf(file) && (identity !== undefined || OWN_NAME.test(original));
}

/** The conflict copies of the manual, the identity files and the settings, by their paths in the home. */
export function copiesAtTop(root: string): string[] {
  // `USER 2.md` has no id to go by, but nobody gives a file of their own that name.
  const isNumbered = (path: string): boolean =>
    [LAYOUT.manual, ...IDENTITY_STACK].includes(path.replace(/ \d+(?=\.md$)/, ""));
  return ["", `${dirname(LAYOUT.settings)}/`]
    .flatMap((folder) => (ifAccessible(() => entries(`${root}/${folder}`)) ?? []).map(({ name }) => folder + name))
    .filter((path) => SURE_MARK.test(path) || (path.includes(" ") && isNumbered(path)));
}
