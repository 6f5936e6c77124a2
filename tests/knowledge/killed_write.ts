/** A program that makes one `compile_write`, and is killed just before its nth rename. @module */
import { compileWrite } from "../../knowledge/compile/write.ts";
import { openHome } from "../../policy/open_home.ts";

const [root, answer, nth] = Deno.args;
const { renameSync } = Deno;
let left = Number(nth);
Deno.renameSync = (from, to) => {
  if (left-- === 0) Deno.kill(Deno.pid, "SIGKILL");
  renameSync(from, to);
};
await compileWrite(openHome(root!), JSON.parse(answer!));
