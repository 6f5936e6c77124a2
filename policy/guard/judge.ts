import { resolve } from "path";
import { isWithin } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { pathDenial } from "../policy.ts";
import type { Setting, ToolCall, Verdict } from "./call.ts";

/** Judges a tool call. */
export function judge(call: ToolCall, { policy }: Setting): Verdict {
  const paths = call.kind === "other"
    ? []
    : call.kind === "files"
    ? call.accesses.map(({ path }) => path)
    : call.command.split(/[\s;|&<>()'"]+/);
  for (const path of paths.map((path) => resolve("cwd" in call ? call.cwd : "/", path))) {
    if (isWithin(path, resolve(policy.home, LAYOUT.secrets)) || pathDenial(policy, path, "read")) {
      return { decision: "deny", reason: `${path} holds secrets.`, rule: "secret store", program: "" };
    }
  }
  return { decision: "pass", reason: "No rule objects." };
}
