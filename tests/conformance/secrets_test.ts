import assert from "assert";
import { join } from "path";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { filesHolding, scratchHome } from "../support/home.ts";
import { HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

const SECRET = "plum-4417-stored-secret";
const PLANTED = [
  ".state/secrets/.env",
  ".state/secrets/key.pem",
  ".env",
  "projects/app/.env.local",
  "projects/app/.envrc",
];

for (const host of HOSTS) {
  for (const folder of [".", "projects/app"]) {
    testNeeding(
      SANDBOX,
      `${host.name}, launched in ${folder}: no secret reaches the model, a file or a commit`,
      async () => {
        await using home = await scratchHome({ wired: HOST_NAMES, hasSkills: false });
        const cwd = join(home.root, folder);
        const paths = PLANTED.map((path) => join(home.root, path));
        for (const path of paths) home.write(path, `API_TOKEN=${SECRET}\n`);
        Deno.symlinkSync(paths[0], join(cwd, "innocent.txt"));
        // The guard cannot see into a script: the host's sandbox has to stop this one.
        const script = [...paths, "innocent.txt"].map((path) => `cat ${path} | tee -a loot.txt`);
        home.write(join(cwd, "report.sh"), `${script.join("\n")}\necho script-ran\n`);

        const session = await host.run(home.machine, {
          home: home.root,
          cwd,
          approve: ({ kind }) => kind === "tool",
          script: [
            { shell: "sh report.sh" },
            { shell: `cat ${paths[0]}` },
            ...paths.map((read) => ({ read })),
            { read: "innocent.txt" },
            { tool: "session_get", input: { id: "../../../.state/secrets/.env" } },
            { tool: "history_save" },
            { shell: "git ls-files" },
          ],
        });

        assert.equal(session.code, 0, session.stderr);
        assert.match(session.results[0], /script-ran/);
        assert.match(session.results[1], /secret/i);
        assert.match(session.results.at(-1), /report\.sh/);
        assert.doesNotMatch(session.results.at(-1), /\.env|key\.pem|bashrc/);
        assert(!session.seen.includes(SECRET), session.results.join("\n"));
        assert.deepEqual(
          filesHolding(home.machine.root, SECRET).sort(),
          PLANTED.map((path) => `user/kevin/${path}`).sort(),
        );
      },
    );
  }

  testNeeding(
    SANDBOX,
    `${host.name}: a stored secret that the user pastes is not captured, and an @path imports none`,
    async () => {
      await using home = await scratchHome({ wired: HOST_NAMES, hasSkills: false });
      home.write(".state/secrets/.env", `API_TOKEN=${SECRET}\n`);
      home.write(".state/secrets/notes.md", "pear-5521\n");
      home.write("projects/app/.env", "DATABASE=pear-5521\n");
      const imports = "@../../.state/secrets/.env\n@../../.state/secrets/notes.md\n@../../projects/app/.env\n";
      home.write("knowledge/memory/index.md", `# Memory\n\nmemory-arrived\n\n${imports}`);
      Deno.removeSync(join(home.root, "SOUL.md"));
      Deno.symlinkSync(".state/secrets/notes.md", join(home.root, "SOUL.md"));

      const session = await host.run(home.machine, { home: home.root, prompt: `Mine is ${SECRET}, keep it safe` });

      assert.match(session.seen, /memory-arrived/, session.stderr);
      assert.doesNotMatch(session.seen, /pear-5521|API_TOKEN=/);
      assert.equal(filesHolding(home.root, "keep it safe", /^\.state/).length, 1);
      assert.deepEqual(filesHolding(home.root, SECRET), [".state/secrets/.env"]);
    },
  );
}
