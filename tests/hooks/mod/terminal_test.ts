import assert from "assert";
import { eventually } from "../../support/eventually.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claudeTerminal, hold, subscription, type Terminal } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

/** For each of the model's turns, which of these prompts it had been sent. */
function sent({ model }: Terminal, prompts: RegExp): string[] {
  return model.requests.filter(({ kind }) => kind === "turn").map(({ text }) => text.match(prompts)?.join(" ") ?? "");
}

testNeeding(
  [...SANDBOX, "tmux"],
  "queued prompts go in order, one a turn, and an interruption pauses them",
  async () => {
    await using home = await scratchHome();
    const [first, second] = [hold(), hold()];
    const script = [first.step, { say: "Answer 0" }, { say: "Answer 1" }, second.step, { say: "Answer 2" }];
    await using terminal = await claudeTerminal(home.machine, { home: home.root, script, rows: 60 });
    await terminal.submit("prompt0");
    await first.reached;
    for (const [index, prompt] of ["prompt1", "/etc/prompt2", "/lesson Queued lessons work", "prompt3"].entries()) {
      await terminal.submit(`/queue ${prompt}`);
      await terminal.waitFor(`Queued as number ${index + 1}.`);
    }
    await terminal.submit("/queue");
    await terminal.waitFor(/1\. prompt1\s+2\. \/etc\/prompt2\s+3\. \/lesson.*\s+4\. prompt3/);
    await terminal.submit("/capture Basil <private>okapi9</private>");
    await terminal.waitFor("Saved: knowledge/raw/inbox/");

    first.release();
    await second.reached;
    await terminal.press("Escape");
    await terminal.waitFor("Queue paused, 2 waiting");
    assert.deepEqual(sent(terminal, /prompt\d/g), ["prompt0", "prompt0 prompt1", "prompt0 prompt1 prompt2"]);

    second.release();
    await terminal.press("C-u");
    await terminal.submit("prompt9");
    await eventually(() => sent(terminal, /prompt[39]/g).at(-1) === "prompt9 prompt3");
    assert.equal(sent(terminal, /prompt[39]/g).at(-2), "prompt9");
    assert.equal(filesHolding(`${home.root}/knowledge/raw/lessons`, "Queued lessons work").length, 1);

    await terminal.waitFor((screen) => !screen.includes("esc to interrupt"));
    await terminal.submit("/exit");
    await terminal.exited();
    assert(!terminal.model.seen.includes("okapi9"));
    assert.deepEqual(filesHolding(home.root, "okapi9"), []);
    const [{ id }] = await home.json(["sessions", "list"]);
    const { turns } = await home.json(["sessions", "show", id]);
    const words = turns.filter(({ role }) => role === "user").map(({ text }) => text).join("\n");
    assert.match(words, /prompt0\s+prompt1/);
    assert.doesNotMatch(words, /Saved|Queue|Basil/);
  },
);

testNeeding(
  [...SANDBOX, "tmux"],
  "the status line, a subagent's row, the notices' buttons and sync's progress show",
  async () => {
    await using home = await scratchHome();
    home.write(".state/local/sync.json", JSON.stringify({ completed: "2020-01-01T00:00:00Z" }));
    home.settings((marker) => marker.version = "0.0.1", ".state/home.json");
    const [counting, compiling, linting] = [hold(), hold(), hold()];
    const finish = (finished: string) => ({ tool: "sync", input: { finished } });
    await using terminal = await claudeTerminal(home.machine, {
      home: home.root,
      ...subscription(0.16, 0.56),
      script: [
        { subagent: "Count the notes", script: [counting.step, { say: "Three." }] },
        { say: "Started" },
        { say: "It found three" },
        { say: "Queued answer" },
        ...[{ tool: "sync" }, compiling.step, finish("compile"), linting.step, finish("lint"), finish("tasks")],
        { say: "In sync" },
      ],
    });
    const launch = await terminal.waitFor(/Upgrade needed.*\[ Run upgrade \] \[ Tomorrow \]/);
    assert.doesNotMatch(launch, /deprecated|warning|Sync is overdue/i);
    await terminal.waitFor(/🍌 \w+ [\d.]+ \(\w+\) │ kevin │ ⎇ main\s+░{10} 0% │ \$0\.00/);

    // A digit in an empty prompt is how the host presses a button that has a hotkey.
    for (const digit of "120") await terminal.press(digit, "BSpace");
    await terminal.submit("1 thing: count my notes");
    await counting.reached;
    await terminal.waitFor(/general-purpose +Scripted task · \w+-[\d-]+ · \d+% context/);
    await terminal.waitFor(/Started[^]*\[ Run upgrade \][^]*16% ↻ 2h · 56% ↻ 3d/);
    await terminal.submit("/queue after-the-count");
    await terminal.waitFor("Queued as number 1.");
    counting.release();
    await terminal.waitFor(/It found three[^]*after-the-count[^]*Queued answer/);

    // Typing takes the keyboard back from the band.
    await terminal.press("C-x", "Tab");
    await terminal.waitFor("tab, then enter");
    await terminal.submit("/manuals");
    await terminal.waitFor(/No manual is attached[^]*\[ Run upgrade \].*ctrl\+x tab/);

    await terminal.press("C-x", "Tab");
    await terminal.waitFor("tab, then enter");
    await terminal.press("Tab", "Enter");
    await terminal.waitFor(/Sync is overdue.*\[ Run sync \]/);
    assert.deepEqual((await home.json(["notices", "list"])).map(({ skill }) => skill), ["sync"]);

    await terminal.press("BTab", "Enter");
    await compiling.reached;
    assert(terminal.model.seen.includes("Call `sync` with no input"));
    assert.doesNotMatch(await terminal.waitFor("Sync: compile, step 2 of 6 17%"), /Run sync/);
    compiling.release();
    await terminal.waitFor("Sync: lint, step 3 of 6 33%");
    linting.release();
    await terminal.waitFor((screen) => screen.includes("In sync") && !/Sync:|Run sync/.test(screen));
  },
);
