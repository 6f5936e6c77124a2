/** Something wrong with the home's knowledge. */
export interface Problem {
  kind: "broken-link" | "orphan" | "missing-source" | "frontmatter" | "over-budget" | "import" | "stale-catalogue";
  /** An error misleads a session or hides something from it. A warning is untidiness. */
  severity: "error" | "warning";
  path: string;
  line?: number;
  /** What is wrong, and the way out. */
  message: string;
}

/** A problem, with its cure where no judgement is needed: the file's new text, from its present text. */
export interface Finding extends Problem {
  mend?: (text: string) => string;
}
