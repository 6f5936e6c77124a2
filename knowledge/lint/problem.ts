/** Something wrong with the home's knowledge. */
export interface LintProblem {
  kind: "broken-link" | "orphan" | "missing-source" | "frontmatter" | "over-budget" | "import" | "stale-catalogue";
  /** An error misleads a session or hides something from it. A warning is untidiness. */
  severity: "error" | "warning";
  path: string;
  line?: number;
  /** What is wrong, and how to fix it. */
  message: string;
}

/**
 * A problem as a check reports it. If it needs no judgement, `repair` turns the file's current text into the fixed
 * text.
 */
export interface LintFinding extends LintProblem {
  repair?: (text: string) => string;
}
