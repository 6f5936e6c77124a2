/** What the packs' setting commands share. It loads zod, so no manifest may import it. @module */
import * as z from "zod";
import type { SettingCommand } from "./pack.ts";

/** The argument of a command that takes hosts. */
export const hosts: z.ZodArray<z.ZodString> = z.array(z.string().max(2000)).min(1)
  .describe("such as api.example.com, localhost:8080 or *.example.com");

/** Infers the input type of a setting command's `edits` from its arguments. */
export function defineSetting<Shape extends z.ZodRawShape>(command: SettingCommand<Shape>): SettingCommand {
  return command as unknown as SettingCommand;
}
