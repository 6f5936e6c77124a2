import assert from "assert";
import { coversUrl, hostGrants } from "../../packs/host_list.ts";

Deno.test("a host list is read as people write it", () => {
  assert.deepEqual(hostGrants("API.Example.test, https://b.test:8443/\n*.c.test:443 [::1]:80 bücher.test:443"), [
    "api.example.test:443",
    "api.example.test:80",
    "b.test:8443",
    "*.c.test:443",
    "[::1]:80",
    "xn--bcher-kva.test:443",
  ]);
});

Deno.test("an entry that is not a host grants nothing", () => {
  assert.deepEqual(
    hostGrants("* *.test a*b.test a..test :80 a.test/path me@a.test a.test:0 a.test:99999 10.0.0.0/8 unix:/a *.0.0.1"),
    [],
  );
});

Deno.test("a grant covers its own host and port, and no look-alike", () => {
  const grants = hostGrants("a.test *.b.test:443");
  const covered = (url: string) => coversUrl(grants, new URL(url));
  assert(["https://a.test/x", "http://A.test", "https://x.y.b.test"].every(covered));
  assert(
    !["https://a.test:8443", "https://x.a.test", "https://xb.test", "http://x.b.test", "https://b.test.c.test"].some(
      covered,
    ),
  );
});
