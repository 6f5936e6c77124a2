import type { DesiredItem, WiringInput } from "../wiring.ts";

/** Copies of Kevin's skills in `.agents/skills`, where several hosts look for them. */
export function sharedSkills({ skills }: WiringInput): DesiredItem[] {
  return [...skills].map(([path, text]) => ({
    kind: "template",
    path: `.agents/skills/${path}`,
    text,
    whenFound: "keep",
  }));
}
