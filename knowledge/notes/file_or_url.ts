/** Reads a file or a URL for `kevin capture`. @module */
import { basename } from "path";
import { readBody } from "../../home/bounded_read.ts";
import { decode, isWithin, realPath, stat } from "../../home/disk.ts";
import { KevinError, messageOf, UsageError } from "../../home/error.ts";
import { isUntrusted } from "../../home/fields.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { fetchFailure } from "../../home/network.ts";
import { typedPath } from "../../home/places.ts";
import { textField } from "../pages/page.ts";
import { MAX_NOTE_BYTES, type NewNote } from "./notes.ts";

const TIMEOUT_SECONDS = 30;
const TOO_LARGE = `it is over ${MAX_NOTE_BYTES >> 20} MiB`;

async function fromHtml(html: string, url?: string): Promise<{ title?: string; text: string }> {
  const article = (await import("./article.ts")).articleOf(html, url);
  if (article.text.trim() === "") throw new KevinError("it has no text until a browser runs its scripts");
  return article;
}

/** A file as a note. It counts as outside text unless `isOwn`, since most files that people save are not their own. */
export async function noteFromFile(home: Home, typed: string, isOwn: boolean): Promise<NewNote> {
  const path = typedPath(typed);
  const [real, name] = [realPath(path), basename(path)];
  const refusal = (why: string): KevinError => new KevinError(`Cannot capture ${typed}: ${why}.`);
  const rule = home.denial(real, "read") ?? home.denial(path, "read");
  if (real.includes(`/${LAYOUT.secrets}/`) || /^\.env(?!\.example$)/.test(basename(real))) {
    throw refusal("it holds secrets");
  }
  if (rule) throw refusal(`the rule ${rule} denies it`);
  if (isWithin(real, `${home.root}/${LAYOUT.sessions}`)) throw refusal("it is a stored session already");
  const info = stat(real);
  if (!info?.isFile) {
    throw refusal(info ? "it is not a file" : "there is no such file. To save these words as a note, pipe them in");
  }
  if (info.size > MAX_NOTE_BYTES) throw refusal(TOO_LARGE);
  const text = decode(Deno.readFileSync(real), typed);
  if (/\.x?html?$/i.test(name)) {
    const article = await fromHtml(text).catch((error) => Promise.reject(refusal(messageOf(error))));
    return { ...article, title: article.title ?? name, source: name, untrusted: !isOwn };
  }
  const { fields } = parseLeniently(text, typed);
  return { text, title: textField(fields.title) || name, source: name, untrusted: !isOwn || isUntrusted(fields) };
}

async function download(url: URL): Promise<{ text: string; type: string; url: string }> {
  const response = await fetch(url, {
    headers: { accept: "text/html, text/markdown, text/plain;q=0.9, */*;q=0.1" },
    signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
  });
  const type = response.headers.get("content-type")?.toLowerCase() ?? "text/html";
  if (!response.ok || !/^text\/|^application\/(?:[\w.-]+\+)?(?:json|xml)/.test(type)) {
    await response.body?.cancel();
    throw new KevinError(response.ok ? `it is ${type}, not a page or text` : `the server answered ${response.status}`);
  }
  const { bytes, isCut } = await readBody(response, MAX_NOTE_BYTES);
  if (isCut) throw new KevinError(TOO_LARGE);
  const charset = /charset="?([\w-]+)/.exec(type)?.[1] ?? "utf-8";
  return {
    text: new TextDecoder(charset, { fatal: true }).decode(bytes),
    type,
    url: response.url,
  };
}

/** The article at a URL, or its text if it is not a web page, as a note of outside text. */
export async function noteFromUrl(typed: string): Promise<NewNote> {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError("A URL to capture starts with http:// or https://.");
  }
  try {
    const page = await download(url);
    const note = page.type.includes("html") ? await fromHtml(page.text, page.url) : { text: page.text };
    url.username = url.password = "";
    return { ...note, source: url.href, untrusted: true };
  } catch (error) {
    const isTimeout = error instanceof DOMException && error.name === "TimeoutError";
    const why = isTimeout ? `it took over ${TIMEOUT_SECONDS} seconds` : fetchFailure(error, url);
    throw new KevinError(`Cannot capture the page at ${url.host}: ${why}. Save its text to a file and capture that.`);
  }
}
