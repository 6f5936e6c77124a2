/** What Kevin knows: its pages, lessons, notes and reports. @module */
import { LAYOUT } from "../../home/layout.ts";
import { counted } from "../../home/text.ts";
import { MEMORY_HISTORY } from "../../knowledge/pages/list.ts";
import type { DocumentItem } from "../library/item.ts";
import type { Library } from "../library/library.ts";
import { Choices, Columns, Empty, figure, Heading, Link, Pager, Panel, Skill } from "./components.tsx";
import { Field, Form } from "./forms.tsx";
import { Group, Rows } from "./rows.tsx";
import { type JSX, useSite, withQuery } from "./site.ts";

const PAGE_SIZE = 200;

/** The lists of documents, each with its address, the part of the dashboard that it is in, and its title. */
export const DOCUMENT_LISTS = [
  ["pages", "memory", "Pages"],
  ["lessons", "memory", "Lessons"],
  ["notes", "memory", "Notes"],
  ["reports", "reports", "Reports"],
] as const;

function pagesOf({ documents }: Library): DocumentItem[] {
  return documents.page.filter(({ path }) => path !== LAYOUT.memory && path !== MEMORY_HISTORY);
}

/** The lessons in force, the pinned ones first and then the newest. */
function lessonsOf({ documents }: Library): DocumentItem[] {
  return documents.lesson.filter(({ lesson }) => lesson).sort((a, b) =>
    Number(b.lesson!.pinned) - Number(a.lesson!.pinned)
  );
}

/** What to do when there are no reports. */
export function NoReports(): JSX.Element {
  return (
    <Empty lead="No reports yet.">
      Get one with <Skill name="morning-briefing" />.
    </Empty>
  );
}

const EMPTY: Record<typeof DOCUMENT_LISTS[number][0], () => JSX.Element> = {
  pages: () => (
    <Empty lead="No pages yet.">
      Compile your sessions into pages with <Skill name="sync" />.
    </Empty>
  ),
  lessons: () => (
    <Empty lead="No lessons yet.">
      Correct the agent in a session, or run <code>kevin lesson "Never use tabs"</code>.
    </Empty>
  ),
  notes: () => (
    <Empty lead="No notes yet.">
      Save a thought, a file or a web page with <code>kevin capture</code>.
    </Empty>
  ),
  reports: NoReports,
};

function Backlog(): JSX.Element | null {
  const { sessions = 0, notes = 0, lessons = 0 } = useSite().library.compile?.pending ?? {};
  const counts = Object.entries({ session: sessions, note: notes, lesson: lessons })
    .filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  return counts.length > 0 ? <p class="note">To compile: {counts.join(", ")}</p> : null;
}

function AddLesson(): JSX.Element {
  return (
    <Form id="add-lesson" command="lesson" submit="Add" isInline>
      <Field name="text" label="New lesson" hint="Add a lesson, like Never use tabs" isRequired isWide />
    </Form>
  );
}

/** The first view's panel of pages and lessons. */
export function MemorySummary(): JSX.Element {
  const { library, isServed } = useSite();
  const [pages, lessons] = [pagesOf(library), lessonsOf(library)];
  return (
    <Panel title="Memory" to="memory" aside={`${counted(pages.length, "page")}, ${counted(lessons.length, "lesson")}`}>
      <Backlog />
      {pages.length === 0 ? <EMPTY.pages /> : <Rows items={pages.slice(0, 3)} />}
      <Rows items={lessons.slice(0, 2)} showsKind />
      {isServed && <Link class="all" to="briefing">What a new session is told</Link>}
    </Panel>
  );
}

/** The title of the views of memory, and the links between them. */
export function MemoryHeading({ current }: { current: string }): JSX.Element {
  const names = {
    memory: "All",
    pages: "Pages",
    lessons: "Lessons",
    notes: "Notes",
    ...useSite().isServed && { briefing: "New session" },
  };
  return (
    <>
      <Heading>Memory</Heading>
      <Choices
        label="Memory"
        choices={Object.entries(names).map(([to, name]) => ({ name, to, isCurrent: to === current }))}
      />
    </>
  );
}

/** The latest of each kind of memory. */
export function MemoryView(): JSX.Element {
  const { library, isServed } = useSite();
  const { note, identity, page } = library.documents;
  const panel = (title: string, list: keyof typeof EMPTY, items: DocumentItem[], lead?: JSX.Element): JSX.Element => (
    <Panel title={title} to={list} aside={items.length > 0 && figure(items.length)}>
      {lead}
      {items.length === 0 ? EMPTY[list]() : <Rows items={items} shown={8} all={list} name={title} />}
    </Panel>
  );
  const side = [
    <Panel title="In every session">
      <Rows items={[...page.filter(({ path }) => path === LAYOUT.memory), ...identity]} />
      {isServed && <Link class="all" to="briefing">What a new session is told</Link>}
    </Panel>,
    panel("Notes", "notes", note),
  ];
  return (
    <>
      <MemoryHeading current="memory" />
      <Columns side={side}>
        {panel("Pages", "pages", pagesOf(library), <Backlog />)}
        {panel("Lessons", "lessons", lessonsOf(library), <AddLesson />)}
      </Columns>
    </>
  );
}

/** All the documents of one kind. */
export function DocumentList({ list, page = 0 }: { list: keyof typeof EMPTY; page?: number }): JSX.Element {
  const { library, isServed } = useSite();
  const { note, report, lesson } = library.documents;
  const inUse = { pages: pagesOf(library), lessons: lessonsOf(library), notes: note, reports: report }[list];
  const items = list === "lessons" ? [...inUse, ...lesson.filter(({ lesson }) => !lesson)] : inUse;
  const listed = isServed ? items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) : items;
  const { out = [], current = [] } = Object.groupBy(
    listed,
    ({ kind, lesson }) => kind === "lesson" && !lesson ? "out" : "current",
  );
  return (
    <>
      {list === "reports" ? <Heading>Reports</Heading> : <MemoryHeading current={list} />}
      <div class="single">
        <Panel
          title={list === "lessons" ? "In force" : "Newest first"}
          aside={counted(inUse.length, list.slice(0, -1))}
        >
          {list === "lessons" && <AddLesson />}
          {items.length === 0 && EMPTY[list]()}
          <Rows items={current} />
          <Group name="Not in force" items={out} shown={5} />
          {isServed && (
            <Pager
              page={page}
              size={PAGE_SIZE}
              total={items.length}
              at={(page) => withQuery(list, { page })}
            />
          )}
        </Panel>
      </div>
    </>
  );
}
