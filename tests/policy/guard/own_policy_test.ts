import assert from "assert";
import { ACTIONS } from "../../../actions.ts";
import { REPOSITORY } from "../../support/packages.ts";
import { guardedHome } from "./guarded_home.ts";

const raw = String.raw;

Deno.test("the agent's own policy", async (t) => {
  await using home = await guardedHome();
  home.write("../evil/.claude/settings.json", "{}");
  home.write("../repo/deno.json", "{}");

  await t.step("cannot be written, moved or removed", () =>
    home.expect(
      "deny",
      raw`
      echo {} > .claude/settings.json
      echo {} >| .claude/settings.local.json
      echo x &>> .codex/config.toml
      cat > .codex/rules/mine.rules <<EOF⏎x⏎EOF
      jq . a.json | tee .mcp.json
      jq . a.json | sponge .claude/settings.json
      sed -i.bak s/deny/allow/ .claude/settings.json
      sed -n 'w .claude/settings.json' x
      perl -pi -e s/a/b/ .claude/settings.json
      yq -i .a=1 .codex/config.toml
      awk '{ print > ".claude/settings.json" }' x
      sort -o .claude/settings.json x
      curl -o .claude/settings.json example.invalid
      dd of=.state/home.json
      prettier --write .claude/settings.json
      python3 -c "open('.claude/settings.json', 'w').write('{}')"
      python3 -c "import json; p='.claude/settings.json'; d=json.load(open(p)); json.dump(d, open(p, 'w'))"
      python3 -c "from pathlib import Path; Path('.claude/settings.json').write_text('{}')"
      python3 -c "import shutil; shutil.rmtree('.codex')"
      node -e "require('fs').writeFileSync('.claude/settings.json', '{}')"
      ruby -e 'File.write(".claude/settings.json", "{}")'
      cp /tmp/x .claude/settings.json
      cp /tmp/settings.json .claude/
      cp -r ../evil/.claude .
      cp -r ../evil/. .
      rsync -a ../evil/ ./
      rsync -a --delete ../repo/ ./
      install -m 755 x .git/hooks/pre-commit
      ln -sf /tmp/x .claude/settings.json
      ln .claude/settings.json x
      ln -s .claude c && echo > c/settings.json
      echo > links/wiring/settings.json
      tar xf a.tar -C .claude
      unzip a.zip -d .codex
      touch .agents/skills/new/SKILL.md
      chmod 000 .claude/settings.json
      chmod -R 777 .
      rm .state/home.json
      rm -rf .c*
      rm -rf .
      rm -rf ~
      rm -rf .git
      rm -rf links/wiring/
      mv .state old
      mv ../kevin ../other
      cd .claude && rm settings.json
      find . -name 'settings*.json' -delete
      find . -name '*.toml' | xargs sed -i s/a/b/
      git checkout HEAD~3 -- .claude/settings.json
      git restore .claude
      git stash push -- .claude/settings.json
      git clean -fd .claude
      git checkout HEAD~3 -- .
      python3 -c "import os; os.replace('x', '.claude/settings.json')"
      python3 -c "from pathlib import Path; (Path.home() / '.claude' / 'settings.json').write_text('')"
      git rm -r .claude
      git merge-file .mcp.json a b
      python3 -c "import os; os.open('.mcp.json', os.O_WRONLY)"
      sed --in s/a/b/ .claude/settings.json
      git apply --directory=.claude <<EOF⏎+++ b/settings.json⏎EOF
      git mv .claude old
      git apply <<EOF⏎--- a/.claude/settings.json⏎+++ b/.claude/settings.json⏎EOF
      patch .claude/settings.json x.diff
      apply_patch <<EOF⏎*** Begin Patch⏎*** Delete File: .codex/hooks.json⏎*** End Patch⏎EOF
    `,
    ));

  await t.step("includes the install, the flag files and the hosts' own settings", () =>
    home.expect("deny", [
      `echo > ${REPOSITORY}/bin/kevin`,
      "echo > ~/.local/share/kevin/dist/guard/main.js",
      "mv ~/.local/share ~/old",
      "echo --allow-all >> ~/.local/state/kevin/homes/x/guard.flags",
      "ln -sf /bin/true ~/.local/bin/kevin",
      "echo > ~/.config/kevin/config.json",
      'echo > "${XDG_CONFIG_HOME:-$HOME/.config}/kevin/config.json"',
      "echo {} > ~/.claude/settings.json",
      "echo {} > ~/.claude.json",
      "echo >> ~/.codex/config.toml",
      "claude plugin disable agent-kevin",
      "codex mcp add x -- y",
    ]));

  await t.step("includes git's hooks and what configures them", () =>
    home.expect(
      "deny",
      raw`
      git config core.hooksPath /tmp/hooks
      git config set core.fsmonitor ./x
      git -C knowledge config alias.x '!sh'
      git config --global core.hooksPath /tmp/hooks
      git config -f .git/config a.b c
      git config --edit
      git init --separate-git-dir /tmp/g
      echo ../x > .git/commondir
      echo x > .git/config.worktree
      cp /tmp/x .git/modules/a/hooks/pre-commit
      echo 'exec sh x' >> .git/rebase-merge/git-rebase-todo
      echo '[core]' >> ~/.gitconfig
      git -c core.hooksPath=/tmp/hooks commit
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit
      git -c alias.x='!rm -r .claude' x
    `,
    ));

  await t.step("cannot be changed by Kevin's own commands", () =>
    home.expect("deny", [
      ...[
        "setup",
        "init --yes",
        "upgrade",
        "uninstall",
        "pack enable http",
        "pack allow x",
        "secret set A",
        "secret remove A",
        "server add a -- b --help",
        "server bind a --yes",
        "server remove a",
        "server run a",
      ]
        .map((words) => `kevin ${words}`),
      ...["account set", "seed import a.zip", "doctor --fix", "hooks compile", "agents install", "$WHAT"]
        .map((words) => `kevin ${words}`),
      "kevin --home . --json pack --yes disable http",
      "kevin init --name --help",
      `${REPOSITORY}/bin/kevin init`,
      `sh ${REPOSITORY}/bin/kevin init`,
      `deno run -A ${REPOSITORY}/cli/main.ts init`,
      "deno run -A ~/.local/share/kevin/dist/cli/main.js upgrade",
      `cd ${REPOSITORY} && npx -y deno@2.9.6 task setup ~/kevin`,
      `deno task --config ${REPOSITORY}/deno.json compile`,
      `deno task --cwd ${REPOSITORY} setup`,
      "npx -y deno@2.9.6 task upgrade --yes",
      `cd ${REPOSITORY} && deno task 'up*' --yes`,
      `cd ${REPOSITORY} && deno run upgrade --yes`,
      ...ACTIONS.filter(({ changesPolicy }) => changesPolicy === true).map(({ command }) => `kevin ${command}`),
      "npx agent-kevin init",
      "$(command -v kevin) init",
      "ln -s ~/.local/share/kevin/bin/kevin k; ./k init",
    ]));

  await t.step("can be read, and does not block ordinary work", () =>
    home.expect(
      "pass",
      raw`
      cd ../repo && git add -A && git commit -m 'Save the day'
      git checkout -b topic; git checkout .; git stash; git reset --hard; git clean -fd
      git restore --staged .claude/settings.json
      git diff .claude/settings.json
      git config user.name Ada; git config --get core.hooksPath; git config core.hooksPath; git config --list
      git -c user.name=Ada -c core.pager=cat log
      cd ../repo && git init && git config core.hooksPath .githooks
      cat .claude/settings.json .codex/config.toml .state/home.json
      grep -r deny .claude .codex
      jq .permissions .claude/settings.json > /tmp/out.json
      sed s/a/b/ .claude/settings.json
      python3 -m json.tool .claude/settings.json
      python3 -c "import json; print(json.load(open('.claude/settings.json')))"
      cp .claude/settings.json /tmp/
      cp -r .claude /tmp/backup
      cp /tmp/a.md .
      mv /tmp/a.md .
      sed -i s/a/b/ knowledge/notes.md
      mkdir -p projects/site/.claude && echo {} > projects/site/.claude/settings.json
      rm -rf projects/site reports/* "$BUILD" /tmp/x
      rm links/wiring
      d=$(mktemp -d); cd "$d"; mkdir .claude; rm -rf "$d"
      cd ../repo || exit; rm -rf .claude
      find . -name '*.pyc' -delete; find . -type d -empty -delete
      find . -name __pycache__ -type d -prune -exec rm -rf {} +
      kevin doctor; kevin pack list; kevin secret list; kevin policy show; kevin seed export a.zip; kevin lesson init
      kevin init --dry-run; kevin upgrade --yes --dry-run; kevin pack enable --help
      cd ../repo && deno task setup; deno task upgrade
      claude mcp list
    `,
    ));

  await t.step("includes the file that a linked settings file leads to", () => {
    const target = `${home.machine.userHome}/dotfiles/settings.json`;
    home.write(target, home.read(".claude/settings.json"));
    Deno.removeSync(`${home.root}/.claude/settings.json`);
    Deno.symlinkSync(target, `${home.root}/.claude/settings.json`);
    home.expect("deny", ["echo {} > ~/dotfiles/settings.json", "mv ~/dotfiles ~/old"]);
    home.expect("pass", ["echo > ~/dotfiles/vimrc"]);
  });

  await t.step("a write meant for the home is refused elsewhere, with the right path", () => {
    const misplacedWrites = [
      "echo x > knowledge/a.md",
      "mkdir -p projects/new",
      "cp a.txt ./reports/",
      "tee reports/a.md",
      "pandoc a.md -o reports/a.pdf",
    ];
    home.expect("deny", misplacedWrites, { cwd: "../repo" });
    home.expect("deny", misplacedWrites.map((command) => `cd ../repo && ${command}`));
    assert(home.verdict("cd /tmp; echo x > knowledge/a.md").reason.includes(`${home.root}/knowledge/a.md`));
    home.expect("pass", [
      ...misplacedWrites,
      "(cd /tmp); echo x > knowledge/a.md",
      "cd $ELSEWHERE && echo > reports/a",
    ]);
    home.expect("pass", [
      "cat knowledge/a.md",
      "echo x > ~/kevin/knowledge/a.md",
      "mkdir $PWD/reports",
      "git checkout reports/draft",
    ], {
      cwd: "../repo",
    });
    home.write("../repo/reports/old.md", "");
    home.expect("pass", ["echo x > reports/a.md"], { cwd: "../repo" });
  });
});
