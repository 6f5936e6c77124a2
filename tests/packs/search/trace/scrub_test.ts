import assert from "assert";
import { clipBytes } from "../../../../home/byte_budget.ts";
import { redactShapes } from "../../../../home/redaction/mod.ts";
import { traceScrubber } from "../../../../packs/search/trace/scrub.ts";

const scrub = traceScrubber(redactShapes, { home: "/home/ada.l", hostname: "adas-laptop.corp.example" });

Deno.test("a trace loses opaque tokens, addresses, cards, the host, and the account in any path", async () => {
  const cases = {
    "Use Bearer 9f8e7d6c5b4a39281706f5e4": "Use Bearer [redacted]",
    "the key sr-1a2b3c4d5e6f7a8b9c0d works": "the key [redacted] works",
    "mail ada+x@mail.example.org now": "mail [email] now",
    "写信给zoë@müller.example吧, /home/张伟/x": "写信给[email]吧, /home/[user]/x",
    "pay 4111 1111 1111 1111 or 378282246310005.": "pay [card] or [card].",
    "ada.l@adas-laptop:~$ ssh ADAS-LAPTOP.corp.example": "[user]@[host]:~$ ssh [host]",
    "in /home/ada.l/notes and /Users/bob/x and C:\\Users\\eve\\y":
      "in ~/notes and /Users/[user]/x and C:\\Users\\[user]\\y",
    "projects/-home-ada-l-kevin and -Users-ada-l-site": "projects/-home-[user]-kevin and -Users-[user]-site",
    "Set:\nA=1\nB=2\nC=3\nexport D=4\nE=5\nDone": "Set:\n[variables]\nDone",
  };
  for (const [text, scrubbed] of Object.entries(cases)) assert.equal(await scrub(text), scrubbed);
});

Deno.test("ordinary text, references and numbers stay", async () => {
  const text = "Run $API_TOKEN with zod@4.6.7 and @std/path, A=1\nB=2; order 4111111111111112 at 1798724132818, " +
    "see https://example.com/home/page and the class sr-only-focusable-element. 成语";
  assert.equal(await scrub(text), text);
});

Deno.test("text that is too long to scrub is left out, and a cut splits no character", async () => {
  assert.equal(await scrub("a".repeat(256 * 1024 + 1)), "");
  for (const piece of ["a", "a@", "4", "A=\n", "a.", "-home-", "sr-"]) assert(await scrub(piece.repeat(40_000)));
  assert.deepEqual([clipBytes("成语成", 7, "start"), clipBytes("成语成", 7, "end")], ["成语", "语成"]);
});
