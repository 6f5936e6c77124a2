/** A repository that is linked and unlinked. Its files and the user's must end as they would with no kill. @module */
import assert from "assert";
import { everything, repository } from "../../setup/links/sample.ts";
import type { ScratchHome } from "../../support/home.ts";
import { unlessRefused, untilDone, type Writer } from "../ledger.ts";

export async function linkWriter(home: ScratchHome): Promise<Writer> {
  const folder = await repository(home, "app");
  const own = `${folder}/.claude/settings.local.json`;
  home.write(own, '{\n    "env": { "MINE": "kept" }\n}\n');
  const unlinked = everything(home);
  await home.json(["link", folder, "--yes"]);
  const linked = everything(home);
  let isLinked = true;
  return untilDone(() => {
    isLinked = !isLinked;
    const [name, expected] = isLinked ? ["link", linked] : ["unlink", unlinked];
    return {
      name,
      run: (door) => unlessRefused(/is not linked/, door.command([name, folder, "--yes"])),
      verify: () => assert.deepEqual(everything(home), expected, `The files after ${name} differ`),
    };
  }, () => assert.equal(JSON.parse(home.read(own)).env.MINE, "kept"));
}
