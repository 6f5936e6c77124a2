import type { On } from "claude-code";
import { expect, test } from "claude-code/testing";
import { fakeHost, START } from "./fake_host.ts";

type Engine = Parameters<Extract<Parameters<typeof test>[number], (...args: never[]) => unknown>>[0];

/** A session in mid-turn, with two prompts queued. */
async function busySession($: Engine, on: On) {
  const host = fakeHost(on);
  await $.session.start(START);
  const queue = async (args: string) => (await $.command.run({ command: "queue", args } as never)).text;
  const begin = () => $.turn.start({ text: "", turnId: "t" });
  const end = async (event: object = {}) => {
    await $.turn.complete({ answer: "", durationMs: 1, isAborted: false, turnId: "t", reason: "answer", ...event });
    await host.clock.advance(1000);
  };
  await begin();
  await queue("one");
  await queue("two");
  return { host, queue, begin, end };
}

test("a subagent's turn does not advance the queue, and a running subagent delays it", async ($, on) => {
  const { host, end } = await busySession($, on);
  await end({ agentId: "a1" });
  expect(host.submitted).toEqual([]);
  host.agents = [{ kind: "local_agent", taskStatus: "running" }];
  await end();
  await host.clock.advance(60_000);
  expect(host.submitted).toEqual([]);
  host.agents = [{ kind: "local_agent", taskStatus: "killed" }];
  await host.clock.advance(5000);
  expect(host.submitted[0]).toBe("one");
});

for (const reason of ["error", "aborted", "refusal"]) {
  test(`a turn that ends as ${reason} pauses the queue, through turns that the user did not start`, async ($, on) => {
    const { host, queue, begin, end } = await busySession($, on);
    await end({ reason, refusal: { category: null, explanation: null } });
    await begin();
    await end();
    expect(await queue("three")).toMatch(/number 3.*paused/);
    await host.clock.advance(60_000);
    expect(host.submitted).toEqual([]);
    await queue("resume");
    await host.clock.settle();
    expect(host.submitted[0]).toBe("one");
  });
}

test("a prompt that the host refuses stays first in a paused queue", async ($, on) => {
  const { host, queue, end } = await busySession($, on);
  host.refusal = "A hook blocked it.";
  await end();
  expect(await queue("")).toMatch(/paused.*\n1\. one\n2\. two/);
});

test("/queue clear drops the queued prompts", async ($, on) => {
  const { host, queue, end } = await busySession($, on);
  expect(await queue("clear")).toBe("Dropped 2 from the queue.");
  await end();
  expect(host.submitted).toEqual([]);
});

test("/clear drops what was queued for the old conversation", async ($, on) => {
  const { queue, end } = await busySession($, on);
  await end({ reason: "aborted" });
  await $.session.end({ reason: "clear", sessionId: "s", resume: { id: "s" } as never });
  expect(await queue("")).toBe("The queue is empty.");
});
