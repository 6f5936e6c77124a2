/** The text of the profile for macOS. On a Mac, the other tests in this folder run it. */
import assert from "assert";
import { seatbeltProfile } from "../../sandbox/seatbelt.ts";

const HOME = '/Users/ada/my "own" \\ home';
const CONFINEMENT = {
  writable: [HOME, "/private/tmp"],
  restrictions: [
    { real: `${HOME}/.state/secrets`, kind: "folder", isHidden: true },
    { real: `${HOME}/projects/app/.env`, kind: "file", isHidden: true },
    { real: `${HOME}/CLAUDE.md`, kind: "missing", isHidden: false },
    { real: "/Users/ada/.netrc", kind: "missing", isHidden: true },
  ],
  links: [`${HOME}/SOUL.md`],
};

/** The profile's rules, each as nested lists. */
function rulesOf(profile: string) {
  const stack = [[]];
  for (const [token] of profile.matchAll(/#"[^"]*"|"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(token.startsWith('"') ? JSON.parse(token) : token);
  }
  assert.equal(stack.length, 1);
  return stack[0];
}

/** Whether the last rule that matches allows an operation on a path or name. */
function allows(profile: string, operation: string, subject: string): boolean {
  const isNamed = (word) =>
    word === "default" || word === operation || (word.endsWith("*") && operation.startsWith(word.slice(0, -1)));
  const matches = ([filter, value, address]) =>
    filter === "subpath"
      ? `${subject}/`.startsWith(`${value}/`)
      : filter === "sysctl-name-prefix"
      ? subject.startsWith(value)
      : subject === value || address?.[1] === subject || (address === "*:*" && subject === "ip");
  return rulesOf(profile).findLast(([, ...parts]) => {
    const filters = parts.filter(Array.isArray);
    return parts.some((part) => typeof part === "string" && isNamed(part)) &&
      (filters.length === 0 || filters.some(matches));
  })[0] === "allow";
}

Deno.test("the profile hides secrets, holds them in place and opens only the work folders", () => {
  const profile = seatbeltProfile(CONFINEMENT, { hasNetwork: false, sockets: [] });
  for (
    const [operation, subject, expected] of [
      ["file-read-data", `${HOME}/.state/secrets/.env`, false],
      ["file-read-data", `${HOME}/projects/app/.env`, false],
      ["file-link", `${HOME}/projects/app/.env`, false],
      ["file-read-data", "/Users/ada/.netrc", false],
      ["file-read-data", `${HOME}/CLAUDE.md`, true],
      ["file-write-create", `${HOME}/CLAUDE.md`, false],
      ["file-write-unlink", `${HOME}/SOUL.md`, false],
      ["file-write-unlink", `${HOME}/projects/app`, false],
      ["file-write-unlink", HOME, false],
      ["file-write-unlink", `${HOME}/projects/app/a.txt`, true],
      ["file-link", `${HOME}/projects/app/a.txt`, true],
      ["file-write-create", "/Users/ada/.zshrc", false],
      ["file-write-data", "/dev/null", true],
      ["sysctl-read", "kern.procargs2", false],
      ["sysctl-read", "hw.ncpu", true],
      ["process-info-pidinfo", "others", false],
      ["mach-lookup", "com.apple.coreservices.launchservicesd", false],
      ["network-outbound", "ip", false],
      ["network-outbound", "/private/var/run/mDNSResponder", false],
    ]
  ) assert.equal(allows(profile, operation, subject), expected, `${operation} ${subject}`);
});

Deno.test("with the network, the profile opens the resolver and the SSH agent, and no other socket", () => {
  const profile = seatbeltProfile(CONFINEMENT, { hasNetwork: true, sockets: ["/private/tmp/agent"] });
  const subjects = ["ip", "/private/var/run/mDNSResponder", "/private/tmp/agent", "/private/tmp/tmux-501/default"];
  assert.deepEqual(subjects.map((subject) => allows(profile, "network-outbound", subject)), [true, true, true, false]);
});

Deno.test("an empty list of paths grants nothing", () => {
  const profile = seatbeltProfile({ writable: [], restrictions: [], links: [] }, { hasNetwork: false, sockets: [] });
  assert.deepEqual(["file-write-create", "file-read-data"].map((operation) => allows(profile, operation, "/a")), [
    false,
    true,
  ]);
});
