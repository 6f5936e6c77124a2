import { obstacle, play, SCENES } from "./scenes.ts";

for (const [name, { shows, isTimed, quickSize = 18 }] of Object.entries(SCENES)) {
  if (isTimed) continue;
  const reason = obstacle(name);
  Deno.test({
    name: reason ? `${shows} (${reason})` : shows,
    ignore: reason !== undefined,
    fn: async () => void await play(name, 1, quickSize),
  });
}
