import assert from "assert";
import * as fc from "fast-check";
import { sentSecretRedactor } from "../../packs/sent_secrets.ts";

const bytes = (text: string) => new TextEncoder().encode(text);
const each = (write: (code: number) => string) => (text: string) => [...bytes(text)].map(write).join("");

Deno.test("a secret is scrubbed in each encoding, wherever it starts", () => {
  const encodings = [
    (text: string) => text.toUpperCase(),
    (text: string) => encodeURIComponent(encodeURIComponent(text)),
    (text: string) => new URLSearchParams({ text }).toString().slice(5),
    (text: string) => JSON.stringify(JSON.stringify(text)).replaceAll("/", "\\/"),
    each((code) => `\\u${code.toString(16).padStart(4, "0")}`),
    each((code) => `&#${code};`),
    (text: string) => bytes(text).toHex(),
    (text: string) => bytes(text).toBase64({ alphabet: "base64url" }),
    (text: string) => encodeURIComponent(btoa(text)),
    (text: string) => btoa(text).replace(/.{20}/g, "$&\r\n"),
  ];
  const secrets = fc.string({ minLength: 12, maxLength: 60 });
  fc.assert(
    fc.property(secrets, fc.constantFrom("", "q", "qq"), (secret, before) => {
      const scrub = sentSecretRedactor([secret]);
      for (const encode of encodings) {
        const left = scrub(encode(before + secret)).replaceAll("[redacted]", "").replaceAll("\r\n", "");
        assert(left.length <= encode(before).length + 10, `${encode} left ${left}`);
      }
    }),
    { seed: 6, numRuns: 40 },
  );
});

Deno.test("an echo that was cut short is scrubbed, and other text stays", () => {
  const scrub = sentSecretRedactor(["abcdefghijklmnopqrstuvwxyz0123456789"]);
  assert.equal(scrub("Bad key abcdefghijklmnop... abc"), "Bad key [redacted]... abc");
});

Deno.test("a secret is found among escapes and wide letters, which stay as they were", () => {
  const before = `İ 🍌 %20&amp; ${"\\".repeat(5000)} 100%`;
  assert.equal(
    sentSecretRedactor(["41-lantern"])(`${before}41-lantern, 41%2Dlantern\n`),
    `${before}[redacted], [redacted]\n`,
  );
});
