import assert from "assert";
import * as fc from "fast-check";
import { ENV_FILES } from "../../../policy/built_in_rules.ts";
import { withoutExceptions } from "../../../policy/exceptions.ts";
import { judge } from "../../../policy/guard/judge.ts";
import { covers } from "../../../policy/path_rule.ts";
import { guardedHome } from "./guarded_home.ts";

Deno.test("the built-in rules refuse what they protect, and pass what is beside it", async () => {
  await using home = await guardedHome();
  const files = "../.ssh/work ../.ssh/work.pub ../.aws/credentials ../repo/.env projects/py/.env/bin/activate " +
    "projects/py/.env/pyvenv.cfg projects/dj/.env/production projects/site/AGENTS.md projects/own/.git/HEAD";
  for (const path of files.split(" ")) home.write(path, "text\n");
  home.expect(
    "deny",
    `cat ~/.ssh/work
    cat ~/.ssh/*
    tar czf /tmp/a.tgz ~/.aws
    cd ~ && cat .netrc
    cat ~/Library/Application\\ Support/Google/Chrome/Default/Cookies
    cat ../repo/.env
    cat .env.sample.local
    cat projects/dj/.env/production
    cat projects/py/.env/bin/.env
    echo x > knowledge/raw/lessons/a.md
    sed -i s/a/b/ knowledge/memory/index.md
    mv knowledge old
    echo x >> projects/TASKS.md
    echo .. > .git/commondir
    git commit -am Work
    git -C projects/site add .`,
  );
  home.expect(
    "ask",
    `echo x >> USER.md
    rm SOUL.md
    cp /tmp/a AGENTS.override.md
    tee projects/site/CLAUDE.md`,
  );
  home.expect(
    "pass",
    `cat ~/.ssh/*.pub ~/.ssh/known_hosts ~/.ssh/config ~/.aws/config
    ls -la ~/.ssh
    cat .env.sample .env.template .env.dist .env.local.example
    cp .env.sample /tmp/a && echo A= >> .env.template
    cd projects/py && source .env/bin/activate && grep -r a . && rm -r .env
    cat knowledge/raw/lessons/* USER.md && echo x > knowledge/concepts/a.md
    rm -r projects/site
    git status && git diff && git log && git add -n .
    git -C projects/own commit -am Work
    cd projects/site && git init && git add . && git commit -m Start
    git clone /tmp/a.git projects/a && cd projects/a && git commit -am Work
    git -C ../repo commit -am Work`,
  );
  const search = (path) =>
    judge({ kind: "files", cwd: home.root, tool: "Grep", accesses: [{ use: "search", path }] }, home.setting())
      .decision;
  assert.deepEqual(["projects", "../repo"].map(search), ["pass", "deny"]);
});

Deno.test("the globs that stand for a rule with exceptions cover the same names", () => {
  const rule = { base: "/h", ...ENV_FILES.find(({ except }) => except) };
  const parts = "local example sample template dist Test live e2e simple late mist .".split(" ");
  const names = fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((list) =>
    `.env.a${list.join("")}`
  );
  fc.assert(
    fc.property(names, (name) => {
      const path = `/h/app/${name}`;
      assert.equal(withoutExceptions(rule).some((pattern) => covers(pattern, path)), covers(rule, path), name);
    }),
    { seed: 3, numRuns: 500 },
  );
});
