/** What a new session is told. @module */
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import { Choices, Columns, Empty, figure, Panel } from "./components.tsx";
import { MemoryHeading } from "./memory.tsx";
import { type JSX, withQuery } from "./site.ts";

/** A rough size of a token, in characters of English. */
const TOKEN_LENGTH = 4;

/** What a new session in one place is told. */
export interface BriefingPreview {
  host: HostName;
  /** The linked project, or none for the home. */
  project?: string;
  hosts: HostName[];
  projects: string[];
  /** What the session-start hook sends. */
  context: string;
  /** The files that the host loads by itself. */
  files: { path: string; text: string }[];
}

/** Exactly what a new session is told, with its size. */
export function BriefingView(
  { preview: { host, project, hosts, projects, context, files } }: { preview: BriefingPreview },
): JSX.Element {
  const { title, contextLimit } = HOSTS[host];
  const total = files.reduce((sum, { text }) => sum + text.length, context.length);
  const to = (change: object): string => withQuery("briefing", { host, project, ...change });
  const side = (
    <Panel title="Size">
      <p class="size">
        <b>{figure(total)}</b> characters, about {figure(Math.round(total / TOKEN_LENGTH / 10) * 10)} tokens
      </p>
      <h3>Started in</h3>
      <Choices
        label="Started in"
        choices={[undefined, ...projects].map((name) => ({
          name: name ?? "The home",
          to: to({ project: name }),
          isCurrent: name === project,
        }))}
      />
      {projects.length === 0 && (
        <Empty>
          Add a repository of yours with <code>kevin link</code>.
        </Empty>
      )}
      <h3>Host</h3>
      <Choices
        label="Host"
        choices={hosts.map((name) => ({ name: HOSTS[name].title, to: to({ host: name }), isCurrent: name === host }))}
      />
    </Panel>
  );
  return (
    <>
      <MemoryHeading current="briefing" />
      <Columns side={side} sideLeads>
        <Panel
          title="What a new session is told"
          aside={`${figure(context.length)} of ${figure(contextLimit)} characters`}
        >
          <pre class="exact" id="context" dir="auto">{context}</pre>
        </Panel>
        {files.length > 0 && (
          <Panel title={`Files that ${title} loads as well`}>
            {files.map(({ path, text }) => (
              <details class="file" data-fold={path}>
                <summary>
                  {path} <span class="when">{figure(text.length)} characters</span>
                </summary>
                <pre class="exact" dir="auto">{text}</pre>
              </details>
            ))}
          </Panel>
        )}
      </Columns>
    </>
  );
}
