import { expect, test } from "claude-code/testing";
import { BAND, fakeHost, START } from "./fake_host.ts";

const UPGRADE = JSON.stringify([{ skill: "upgrade", text: "Upgrade needed." }, {
  skill: "sync",
  text: "Sync is due.",
}]);

test("the top notice's button runs its skill, and no key presses it", async ($, on) => {
  const host = fakeHost(on);
  host.stdout = UPGRADE;
  await $.session.start(START);
  const ui = await $.ui.mount(BAND);
  await host.clock.settle();
  expect((await ui.findAll({ type: "Button" })).map(({ props }) => props.hotkey)).toEqual([undefined, undefined]);
  await ui.press({ key: "run" });
  expect(host.submitted).toEqual(["/agent-kevin:upgrade"]);
  expect(await ui.find({ type: "Button" })).toBeUndefined();
});

test("a notice that falls due during a long session appears", async ($, on) => {
  const host = fakeHost(on);
  await $.session.start(START);
  const ui = await $.ui.mount(BAND);
  await host.clock.settle();
  expect(await ui.find({ type: "Button" })).toBeUndefined();
  host.stdout = UPGRADE;
  await host.clock.advance(15 * 60_000);
  expect(await ui.find({ type: "Text", text: "Upgrade needed." })).toBeDefined();
});

test("outside a home nothing is registered, run or drawn", async ($, on) => {
  const host = fakeHost(on);
  host.stdout = UPGRADE;
  host.files.delete("/ada/kevin/.state/home.json");
  await $.session.start(START);
  const ui = await $.ui.mount(BAND);
  await $.tool.call({ tool: "Bash", command: "ls" });
  await $.command.run({ command: "today" } as never);
  await host.clock.advance(60 * 60_000);
  expect(await ui.find({ type: "Button" })).toBeUndefined();
  expect([host.commands, host.runs, host.submitted]).toEqual([[], [], ["/today"]]);
});
