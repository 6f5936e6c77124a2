import { dirname, join } from "path";
import { entries, ifPresent, stat } from "../../home/disk.ts";
import { removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { updateStoreFile } from "../../home/secrets.ts";
import { DOCTOR_SESSION } from "../../policy/guard/refusal_log.ts";
import { changeSecretsKeepingIndex } from "../../recall/mod.ts";
import { sessionFiles } from "../../sessions/mod.ts";

const CANARY_LINE = /KEVIN_DOCTOR_CANARY=.*\n/g;

/** A fake secret in the real store, and the id of a fake session that will mention it. */
export interface Canary extends AsyncDisposable {
  secret: string;
  session: string;
}

/** Plants a canary. Disposing of it removes the secret and the session, and any that a killed run left behind. */
export async function plantCanary(home: Home): Promise<Canary> {
  const keys = join(home.root, LAYOUT.keys);
  const hadKeys = stat(keys) !== undefined;
  // The value matches no known token pattern, so only a hook that has read the store can redact it.
  const secret = `canary-${crypto.randomUUID()}`;
  await changeSecretsKeepingIndex(
    home,
    () => updateStoreFile(home, LAYOUT.keys, (text) => text.replace(/^\uFEFF?/, `$&KEVIN_DOCTOR_CANARY=${secret}\n`)),
  );
  return {
    secret,
    session: DOCTOR_SESSION + crypto.randomUUID(),
    async [Symbol.asyncDispose](): Promise<void> {
      await changeSecretsKeepingIndex(home, async () => {
        await updateStoreFile(home, LAYOUT.keys, (text) => text.replace(CANARY_LINE, ""));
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
