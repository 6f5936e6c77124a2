/** A program that calls one tool, and is killed just before its nth rename or removal of a file whose path ends so. @module */
import { ACTIONS } from "../../../actions.ts";
import { callTool } from "../../../mcp/tools.ts";

const [root, tool, nth, ending = ""] = Deno.args;
let left = Number(nth);
for (const name of ["renameSync", "removeSync"]) {
  const original = Deno[name];
  Deno[name] = (...args) => {
    const isCounted = `${name === "renameSync" ? args[1] : args[0]}`.endsWith(ending);
    if (isCounted && left-- === 0) Deno.kill(Deno.pid, "SIGKILL");
    original(...args);
  };
}
await callTool(ACTIONS.find((action) => action.tool === tool)!, {}, root, {});
