/** Keeps each home's keys from the agents of this machine's other homes. @module */
import { isFileError } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { launchedHomesIn, recordHome } from "./launch/launch_folder.ts";
import { tightenLinks } from "./links/refresh.ts";
import { tightenWiring } from "./reconciler/tighten.ts";
import { recordArrivals } from "./servers/arrived.ts";

/** Adds the restrictions that a home's wiring and links lack. The banner and the doctor report a failure. */
export async function tightenHome(root: string): Promise<void> {
  for (const tighten of [recordArrivals, tightenWiring, tightenLinks]) {
    try {
      await tighten(root);
    } catch (error) {
      if (!(error instanceof KevinError || isFileError(error))) throw error;
    }
  }
}

/** Records a home, and has the other homes hide its store now, so that their next session already does. */
export async function hideFromOtherHomes(root: string): Promise<void> {
  recordHome(root);
  for (const other of launchedHomesIn("/")) if (other !== root) await tightenHome(other);
}
