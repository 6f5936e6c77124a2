import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { playSkill } from "../support/skill_player.ts";

Deno.test("playing a skill fails when its text has a wrong tool, field, choice or order", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  const play = async (text: string) => {
    const skill = playSkill("sample", server, text);
    await skill.call("today", { view: "week" });
    await skill.call("knowledge_lint", { fix: true });
    await skill.call("ping");
    skill.finish();
  };
  const steps = [
    'Call `today` with `view` "week".',
    "Call `knowledge_lint` with `fix`.",
    "Call `ping`.",
    "Say `home`.",
  ];
  const right = steps.join("\n");
  await play(right);
  await assert.rejects(play(steps.toReversed().join("\n")), /does not name knowledge_lint after/);
  await assert.rejects(play(right.replace("`ping`", "`pong`")), /does not name ping/);
  await assert.rejects(play(right.replace('"week"', '"month"')), /does not say to give week/);
  await assert.rejects(play(right.replace("`fix`", "`repair`")), /does not say to give fix/);
  await assert.rejects(play(right.replace("`view`", "`period`")), /not played/);
  await assert.rejects(play(right.replace("`home`", "`folder`")), /not played/);
  await assert.rejects(play(`${right}\nCall \`recall\`.`), /not played/);
});
