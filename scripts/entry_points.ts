/** What the build puts in `dist/`. @module */

/** Each command that `bin/kevin` starts by itself, each worker and plugin, and each script of the dashboard, with its source. */
export const ENTRY_POINTS: Record<string, string> = {
  "cli": "cli/main.ts",
  "flags": "cli/flags.ts",
  "sandbox": "cli/sandbox.ts",
  "search": "cli/search.ts",
  "mcp": "mcp/main.ts",
  "guard": "hooks/guard.ts",
  "statusline": "hooks/statusline.ts",
  "session-start": "hooks/session_start.ts",
  "session-capture": "hooks/session_capture.ts",
  "prompt-context": "hooks/prompt_context.ts",
  "search-hook": "hooks/search_hook.ts",
  "search-trace": "hooks/search_trace.ts",
  "opencode": "hosts/opencode/plugin/main.ts",
  "meaning": "packs/meaning/worker.ts",
  "dashboard": "cli/dashboard.ts",
  "browser-served": "dashboard/browser/served.ts",
  "browser-saved": "dashboard/browser/saved.ts",
};

/** Files of npm packages that a bundle reads at run time, by their place in `dist/`. */
export const ASSETS: Record<string, string> = { "meaning/runtime.wasm": "onnxruntime-web/ort-wasm-simd-threaded.wasm" };
