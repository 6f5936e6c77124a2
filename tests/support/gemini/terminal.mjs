// Runs Gemini CLI in a pseudo-terminal, with the library that it ships. Each line of stdin is a JSON object whose `keys`
// are typed. Each line of stdout is the payload of one of the driver's hooks, and the screen's last text is stderr.
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";

const STALLED_MS = 30_000;

const [program, ...args] = process.argv.slice(2);
const pty = createRequire(realpathSync(process.env.DRIVER_GEMINI))("@lydell/node-pty");
const log = `${process.env.TMPDIR}/driver-${process.pid}.jsonl`;
writeFileSync(log, "");
const host = pty.spawn(program, args, { cols: 160, rows: 60, env: { ...process.env, DRIVER_LOG: log } });

let [screen, sent, drawnAt] = ["", 0, 0];
host.onData((text) => ([screen, drawnAt] = [(screen + text).slice(-20_000), Date.now()]));
createInterface({ input: process.stdin }).on("line", (line) => host.write(JSON.parse(line).keys));

// A hook runs before the screen that it announces is drawn, and keys that come too early are lost. A dialog stops the
// spinner, so the screen is ready once it is still.
setInterval(() => {
  if (drawnAt > 0 && Date.now() - drawnAt > STALLED_MS) host.kill("SIGKILL");
  const lines = readFileSync(log, "utf8").split("\n").slice(0, -1);
  if (lines.length === sent) return;
  const isDialog = lines[sent].includes('"Notification"');
  if (isDialog && !/Allow once|Allow for this/.test(stripVTControlCharacters(screen.slice(-6000)))) return;
  if (Date.now() - drawnAt < 300) return;
  screen = screen.slice(-1);
  console.log(lines[sent++]);
}, 50);

host.onExit(({ exitCode, signal }) => {
  console.error(stripVTControlCharacters(screen).replace(/\s*\n/g, "\n"));
  process.exit(signal ? 128 + signal : exitCode);
});
