import { dirname, join } from "path";
import { entries, ifPresent, stat } from "../../home/disk.ts";
import { removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { sparingIndex } from "../../recall/mod.ts";
import { updateStoreFile } from "../../home/secrets.ts";
import { sessionFiles } from "../../sessions/mod.ts";
import { DOCTOR_SESSION } from "../../policy/guard/refusal_log.ts";

const LINE = /KEVIN_DOCTOR_CANARY=.*\n/g;

/** A made-up key in the real store, and the id of a made-up session that will mention it. */
export interface Canary extends AsyncDisposable {
  secret: string;
  session: string;
}

/** Plants a canary. Disposal takes out the key and the session, and those of any run that was killed. */
export async function plantCanary(home: Home): Promise<Canary> {
  const keys = join(home.root, LAYOUT.keys);
  const hadKeys = stat(keys) !== undefined;
  // It looks like no known token, so only a hook that has read the store can redact it.
  const secret = `canary-${crypto.randomUUID()}`;
  await sparingIndex(
    home,
    () => updateStoreFile(home, LAYOUT.keys, (text) => text.replace(/^\uFEFF?/, `$&KEVIN_DOCTOR_CANARY=${secret}\n`)),
  );
  return {
    secret,
    session: DOCTOR_SESSION + crypto.randomUUID(),
    async [Symbol.asyncDispose](): Promise<void> {
      await sparingIndex(home, async () => {
        await updateStoreFile(home, LAYOUT.keys, (text) => text.replace(LINE, ""));
        if (!hadKeys && stat(keys)?.size === 0) Deno.removeSync(keys);
      });
      for (const { path } of sessionFiles(home).filter(({ key }) => key.includes(DOCTOR_SESSION))) {
        removeFile(home, path);
        const day = join(home.root, dirname(path));
        if (entries(day).length === 0) ifPresent(() => Deno.removeSync(day));
      }
    },
  };
}
