/** What the server is given by its front door, since all of it lies above the dashboard. @module */
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import type { Problem } from "../library/health.ts";
import type { BriefingPreview } from "../views/briefing.tsx";

/** The work that the server has done for it. */
export interface Services {
  /** Runs a command as if the user had typed it. `version` is that of the file which the user was shown. */
  run(command: string, input: unknown, version?: string): Promise<unknown>;
  /** What a new session would be told. A host or project that the home lacks gives the default. */
  preview(home: HomeWithPolicy, host?: string, project?: string): Promise<BriefingPreview>;
  /** The doctor's findings, with or without its trials of each host. */
  doctor(withTrials: boolean): Promise<Problem[]>;
}
