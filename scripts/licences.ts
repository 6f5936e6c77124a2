/** The licence notices of the libraries whose code or data is in `dist/`. @module */
import { dirname, join } from "path";
import apache from "spdx/Apache-2.0" with { type: "json" };
import mit from "spdx/MIT" with { type: "json" };
import zlib from "spdx/Zlib" with { type: "json" };
// Secretlint's rules have this package and its dependencies compiled in. The import puts their licences on the disk.
import "@textlint/regexp-string-matcher";
import { entries, readFile } from "../home/disk.ts";

/** The standard texts, for a package that names a licence and lacks its text. `phrase` tells whether it has it. */
const STANDARD_TEXTS: Record<string, { phrase: RegExp; text: string }> = {
  "MIT": { phrase: /Permission is hereby granted/i, text: mit.licenseText },
  "Apache-2.0": { phrase: /TERMS AND CONDITIONS/, text: apache.licenseText },
  "Zlib": { phrase: /must not be misrepresented/, text: zlib.licenseText },
};

const INTRODUCTION = `Kevin is built with the software below, each under its own licence.

Two of them are binaries that hold further libraries, whose notices their makers keep:
  dist/deno                   https://github.com/denoland/deno
  dist/meaning/runtime.wasm   https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt`;

const RULE = "=".repeat(80);

function standardText(id: string, copyright: string[]): string {
  const text = STANDARD_TEXTS[id]!.text.replace(/^Copyright \(c\) <year> .*\n+/m, "").trim();
  return [...copyright, "", text].join("\n").trim();
}

/** The folder of the package that holds a file. In Deno's cache that is `<registry>/<name>/<version>`. */
function packageFolder(file: string): string {
  for (let folder = dirname(file); folder !== "/"; folder = dirname(folder)) {
    const { name, version } = JSON.parse(readFile(join(folder, "package.json")) ?? "{}");
    if (folder.replace(/_\d+$/, "").endsWith(`/${name}/${version}`)) return folder;
  }
  throw new Error(`Cannot tell which package ${file} belongs to, so its licence is not known.`);
}

/** The folders of the packages that a published file has compiled in, as its source map tells. */
function embeddedFolders(file: string, folder: string): string[] {
  const { sources = [] } = JSON.parse(readFile(`${file}.map`) ?? "{}") as { sources?: string[] };
  const registry = folder.replace(/(\/@[^/]+)?\/[^/]+\/[^/]+$/, "");
  return sources.flatMap((source) => {
    const [, version, name] =
      /(?:@([\d.]+)\/)?node_modules\/((?:@[^/]+\/)?[^./][^/]*)\/(?!.*node_modules)/.exec(source) ?? [];
    if (!name) return [];
    const found = entries(join(registry, name)).find((entry) => version ? entry.name === version : entry.isDirectory);
    if (!found) {
      throw new Error(`${file} has ${name} compiled in. Import that in scripts/licences.ts, for its licence.`);
    }
    return [join(registry, name, found.name)];
  });
}

/** One package's notice. `files` are its bundled files, which give the copyright if it has no licence file. */
export function noticeOf(folder: string, files: string[]): string {
  const { name, version, license = "", author } = JSON.parse(Deno.readTextFileSync(join(folder, "package.json")));
  const texts = entries(folder).filter((entry) =>
    !entry.isDirectory && /^(licen[cs]e|copy(ing|right)|notice)/i.test(entry.name)
  )
    .map((entry) => Deno.readTextFileSync(join(folder, entry.name)).replaceAll("\r\n", "\n").trim());
  const lacking = String(license).split(/[() ]/).filter((id) =>
    STANDARD_TEXTS[id]?.phrase.test(texts.join()) === false
  );
  if (lacking.length > 0) {
    const stated = files.flatMap((file) =>
      Deno.readTextFileSync(file).match(/Copyright (\(c\)|\d{4}).{1,120}$/gim) ?? []
    );
    const holder = author?.name ?? (author || `the authors of ${name}`);
    const copyright = stated.length > 0 ? [...new Set(stated)] : [`Copyright ${holder}`];
    texts.push(...lacking.map((id) => standardText(id, copyright)));
  }
  if (texts.length === 0) {
    throw new Error(
      `${name} has no licence file. Add the text of "${license}" to STANDARD_TEXTS in scripts/licences.ts.`,
    );
  }
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The text of the notices, for these files of Deno's npm cache and for the Deno that is installed with them. */
export function licenceNotices(files: string[]): string {
  const byFolder = Map.groupBy([...new Set(files)].sort(), packageFolder);
  const embedded = [...byFolder].flatMap(([folder, own]) => own.flatMap((file) => embeddedFolders(file, folder)));
  const notices = [...new Set([...byFolder.keys(), ...embedded])].sort()
    .map((folder) => noticeOf(folder, byFolder.get(folder) ?? []));
  const deno = `deno ${Deno.version.deno} (MIT)\n\n${standardText("MIT", ["Copyright the Deno authors"])}`;
  return `${[INTRODUCTION, deno, ...notices].join(`\n\n${RULE}\n`)}\n`;
}
