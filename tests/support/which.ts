import { existsSync } from "node:fs";
import { join } from "path";

/** The system's own program folders, which an ordinary user's PATH may lack in part. */
export const SYSTEM_FOLDERS = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** The path of a program on PATH or in a system folder, if it is installed. */
export function which(program: string): string | undefined {
  const folders = [...(Deno.env.get("PATH") ?? "").split(":"), ...SYSTEM_FOLDERS];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}
