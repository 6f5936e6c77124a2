export { readJson } from "../derived.ts";
