/** The lists of tasks: all of them, and one project's. @module */
import { isWithin } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { isFinished } from "../../tasks/task.ts";
import type { ProjectItem } from "../library/tasks.ts";
import { Choices, Columns, Empty, figure, Heading, Link, Pager, Panel, Skill } from "./components.tsx";
import { AddTask } from "./forms.tsx";
import { Markdown, withoutTitle } from "./markdown.tsx";
import { Group, Rows } from "./rows.tsx";
import { type JSX, useSite, withQuery } from "./site.ts";

const PAGE_SIZE = 100;

function ProjectRow(
  { project: { name, address, open, overdue, finished, archived } }: { project: ProjectItem },
): JSX.Element {
  return (
    <li class="row project">
      <div class="words">
        <Link class="title" dir="auto" to={address}>{name}</Link>
      </div>
      <span class="when">
        {overdue > 0 && (
          <>
            <span class="late">{figure(overdue)} late</span>
            {" · "}
          </>
        )}
        {archived ? "archived" : `${figure(open)} open`}
      </span>
      <progress max={open + finished || 1} value={finished} aria-label={`${finished} of ${open + finished} finished`} />
    </li>
  );
}

/** The projects, with how far each has come. With `shown`, only so many of those that are not archived. */
export function ProjectsPanel({ shown }: { shown?: number }): JSX.Element {
  const { projects } = useSite().library.tasks;
  const listed = shown ? projects.filter(({ archived }) => !archived).slice(0, shown) : projects;
  const more = projects.length - listed.length;
  return (
    <Panel title="Projects" aside={more > 0 && <Link to="tasks">{more} more</Link>}>
      {projects.length === 0 && (
        <Empty lead="No projects.">
          Start one with <Skill name="project" />.
        </Empty>
      )}
      <ul>{listed.map((project) => <ProjectRow project={project} />)}</ul>
    </Panel>
  );
}

/** The open tasks, most urgent first, or the finished ones. */
export function TaskList({ address, page = 0 }: { address: "tasks" | "finished"; page?: number }): JSX.Element {
  const { isServed, library: { tasks: { open, finished } } } = useSite();
  const items = address === "tasks" ? open : finished;
  const choices = [
    { name: `Open ${figure(open.length)}`, to: "tasks", isCurrent: items === open },
    { name: `Finished ${figure(finished.length)}`, to: "finished", isCurrent: items === finished },
  ];
  return (
    <>
      <Heading>Tasks</Heading>
      <Choices label="Status" choices={choices} />
      <Columns side={<ProjectsPanel />}>
        <Panel title={items === open ? "Most urgent first" : "Last closed first"}>
          {items === open && <AddTask />}
          {items.length === 0 && <Empty lead="None." />}
          <Rows items={items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)} />
          {isServed
            ? <Pager page={page} size={PAGE_SIZE} total={items.length} at={(page) => withQuery(address, { page })} />
            : items.length > PAGE_SIZE && <Empty>The rest are under their projects.</Empty>}
        </Panel>
      </Columns>
    </>
  );
}

/** A project's tasks, with its README and its other files. */
export function ProjectView(
  { project, readme, page = 0 }: { project: ProjectItem; readme?: string; page?: number },
): JSX.Element {
  const { isServed, library: { documents } } = useSite();
  const { name, address, tasks, path = "" } = project;
  const listed = isServed ? tasks.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) : tasks;
  const files = documents.project.filter((file) =>
    file.path !== path && isWithin(file.path, `${LAYOUT.projects}/${name}`)
  );
  const lessons = documents.lesson.filter(({ lesson }) => lesson?.project?.split(", ").includes(name));
  const about = withoutTitle(readme ?? "", name).trim();
  const side = (
    <Panel title="About" aside={isServed && <Link to={withQuery("sessions", { project: name })}>Sessions</Link>}>
      {about ? <Markdown text={about} from={path} /> : <Empty>Its README.md says nothing yet.</Empty>}
      <Group name="Lessons" items={lessons} shown={5} all="lessons" />
      <Group name="Files" items={files.slice(0, 200)} shown={5} />
    </Panel>
  );
  return (
    <>
      <Heading
        above={
          <>
            <Link to="tasks">Tasks</Link> · {project.archived ? "Archived project" : "Project"}
          </>
        }
      >
        {name}
      </Heading>
      <Columns side={side}>
        <Panel title="Tasks" aside={`${figure(project.open)} open, ${figure(project.finished)} finished`}>
          <AddTask project={name} />
          {tasks.length === 0 && <Empty lead="No tasks yet." />}
          <Rows items={listed.filter(({ task }) => !isFinished(task))} />
          <Group name="Finished" items={listed.filter(({ task }) => isFinished(task))} shown={5} />
          {isServed && (
            <Pager
              page={page}
              size={PAGE_SIZE}
              total={tasks.length}
              at={(page) => withQuery(address, { page })}
            />
          )}
        </Panel>
      </Columns>
    </>
  );
}
