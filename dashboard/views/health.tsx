/** The doctor's findings, and the guard's recent refusals. @module */
import { counted } from "../../home/text.ts";
import { hostTitle } from "../../hosts/mod.ts";
import { type Problem, RECENT_DAYS } from "../library/health.ts";
import type { Library } from "../library/library.ts";
import { Columns, Empty, Heading, Link, Panel, WithCode } from "./components.tsx";
import { relativeDay } from "./days.ts";
import { CommandButton } from "./forms.tsx";
import { type JSX, useSite } from "./site.ts";

const MAX_PROBLEMS = 200;

/** What the doctor has found. The saved page has none of it. */
export interface Checkup {
  /** Its findings, passes included, apart from those that the library makes itself. */
  findings: Problem[];
  isRunning: boolean;
  /** Whether the findings include the trials of each host's hooks, server and sandbox. */
  hasTrials: boolean;
}

/** Every failure and warning, failures first. */
export function problemsIn({ problems }: Library, checkup?: Checkup): Problem[] {
  const found = checkup?.findings.filter(({ status }) => status !== "pass") ?? [];
  // The library's notice of stale wiring stands in for the doctor's fuller findings.
  const own = problems.filter(({ name }) => name !== "wiring" || !checkup?.findings.length);
  return [...found, ...own].sort((a, b) => Number(b.status === "fail") - Number(a.status === "fail"));
}

function Problems({ problems }: { problems: Problem[] }): JSX.Element {
  const { byPath } = useSite().library;
  return (
    <ul>
      {problems.map(({ area, name, status, detail, fix, path }) => (
        <li class={status === "fail" ? "note late" : "note"}>
          <b>{status === "fail" ? "Failure" : "Warning"}: {area && area !== "Home" && `${area}, `}{name}.</b>{" "}
          <WithCode text={[detail, fix].filter(Boolean).join(" ")} />{" "}
          {byPath.has(path ?? "") && <Link to={byPath.get(path!)!.address}>Open it</Link>}
        </li>
      ))}
    </ul>
  );
}

function Verdict({ checkup, limit }: { checkup?: Checkup; limit: number }): JSX.Element {
  const problems = problemsIn(useSite().library, checkup);
  if (problems.length > 0) {
    const more = problems.length - limit;
    return (
      <>
        <Problems problems={problems.slice(0, limit)} />
        {more > 0 && <Link class="all" to="health">And {more} more</Link>}
      </>
    );
  }
  if (!checkup) {
    return (
      <p class="note good">
        No problems in the home's files. <code>kevin doctor</code> checks more.
      </p>
    );
  }
  if (checkup.findings.length === 0) return <p class="note">Checking…</p>;
  return <p class="note good">{checkup.hasTrials ? "All is well." : "No problems found."}</p>;
}

function Refusals({ limit }: { limit?: number }): JSX.Element {
  const { refusals, today } = useSite().library;
  if (refusals.length === 0) return <Empty>The guard has refused nothing in {RECENT_DAYS} days.</Empty>;
  return (
    <ul>
      {refusals.slice(0, limit).map(({ program, decision, rule, host, day, time }) => (
        <li class="row">
          <div class="words">
            <span class="title">{decision === "deny" ? "Denied" : "Asked about"} {program}</span>
            <span class="snippet">{rule} · {hostTitle(host)}</span>
          </div>
          <time class="when">{day === today ? time : relativeDay(day, today)}</time>
        </li>
      ))}
    </ul>
  );
}

function lastSyncOf({ lastSync, today }: Library): string {
  return lastSync ? `Last sync: ${relativeDay(lastSync.day, today)}, ${lastSync.time}` : "Not synced yet";
}

/** The first view's panel. */
export function HealthSummary({ checkup }: { checkup?: Checkup }): JSX.Element {
  const { library } = useSite();
  return (
    <Panel title="Health" to="health" aside={lastSyncOf(library)}>
      <Verdict checkup={checkup} limit={3} />
      {library.refusals.length > 0 && (
        <h3>
          Guard refusals <span class="count">{library.refusals.length}</span>
        </h3>
      )}
      <Refusals limit={2} />
    </Panel>
  );
}

function Checks({ checkup: { findings, isRunning, hasTrials } }: { checkup: Checkup }): JSX.Element {
  const passed = findings.filter(({ status }) => status === "pass");
  return (
    <Panel title="The doctor's checks" aside={isRunning ? "Checking…" : `${counted(passed.length, "check")} passed`}>
      {[...Map.groupBy(passed, ({ area }) =>
        area)].map(([area, checks]) => (
          <>
            <h3>{area}</h3>
            <ul class="passed">{checks.map(({ name }) => <li>{name}</li>)}</ul>
          </>
        ))}
      {!hasTrials && (
        <Empty>
          <code>kevin doctor</code>{" "}
          also tries each host's hooks, server and sandbox against a made-up secret. Those trials have not been run
          here.
        </Empty>
      )}
      <p class="buttons">
        <CommandButton command="doctor">Run every check</CommandButton>
      </p>
    </Panel>
  );
}

/** The view of the home's health. */
export function HealthView({ checkup }: { checkup?: Checkup }): JSX.Element {
  return (
    <>
      <Heading>Health</Heading>
      <Columns
        side={
          <Panel title="Guard refusals" aside={`Last ${RECENT_DAYS} days`}>
            <Refusals />
          </Panel>
        }
      >
        <Panel title="Problems" aside={lastSyncOf(useSite().library)}>
          <Verdict checkup={checkup} limit={MAX_PROBLEMS} />
        </Panel>
        {checkup && <Checks checkup={checkup} />}
      </Columns>
    </>
  );
}
