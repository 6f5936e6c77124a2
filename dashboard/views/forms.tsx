/** Forms that run a command. `browser/commands.ts` sends them, and the saved page has none. @module */
import type { Child } from "hono/jsx";
import { oneLine } from "../../home/text.ts";
import { INBOX } from "../../tasks/task.ts";
import { type JSX, useSite } from "./site.ts";

/** A command, with the part of its input that is fixed. */
interface Command {
  command: string;
  input?: object;
  /** The version of the file that the view shows. The command is refused if the file has changed since. */
  version?: string;
}

/** The attributes from which the script makes its request. */
export function commandData({ command, input = {}, version }: Command): Record<string, string | undefined> {
  return { "data-command": command, "data-input": JSON.stringify(input), "data-version": version };
}

/** A button that runs a command at once. */
export function CommandButton(
  { children, isMain, ...command }: Command & { children: Child; isMain?: boolean },
): JSX.Element | null {
  if (!useSite().isServed) return null;
  return <button type="button" class={isMain ? "main" : undefined} {...commandData(command)}>{children}</button>;
}

/** A form whose fields add to a command's input. Only those that the user has changed are sent. */
export function Form(
  { id, submit, children, isInline, ...command }: Command & {
    id: string;
    submit: string;
    children: Child;
    isInline?: boolean;
  },
): JSX.Element | null {
  if (!useSite().isServed) return null;
  return (
    <form id={id} class={isInline ? "inline" : undefined} autocomplete="off" {...commandData(command)}>
      {children}
      <button type="submit" class="main">{submit}</button>
      <p class="error" role="alert"></p>
    </form>
  );
}

/** A form that is folded away until it is wanted. */
export function Folded({ id, label, children }: { id: string; label: string; children: Child }): JSX.Element | null {
  if (!useSite().isServed) return null;
  return (
    <details id={id} class="editor">
      <summary>{label}</summary>
      {children}
    </details>
  );
}

/** What a field is given. With `rows` it is a text area, and with `options` a menu. */
interface FieldProps {
  name: string;
  label: string;
  value?: string;
  hint?: string;
  rows?: number;
  options?: readonly string[];
  /** The id of a list of suggestions. */
  list?: string;
  /** What separates its items, if the command takes a list. */
  separator?: string;
  isRequired?: boolean;
  isWide?: boolean;
}

/**
 * A labelled field. A browser drops the line breaks from an `input`'s value, which would then count as changed and be
 * saved, so it is given none.
 */
export function Field(props: FieldProps): JSX.Element {
  const { name, label, value = "", hint, rows, options, list, separator, isRequired, isWide } = props;
  const shared = { name, required: isRequired, "data-separator": separator };
  return (
    <label class={rows || isWide ? "wide" : undefined}>
      <span>{label}</span>
      {options
        ? (
          <select {...shared}>
            {[...new Set([...options, value])].map((option) => <option selected={option === value}>{option}</option>)}
          </select>
        )
        : rows
        ? <textarea {...shared} rows={rows} placeholder={hint} dir="auto">{value}</textarea>
        : <input {...shared} value={oneLine(value)} placeholder={hint} list={list} dir="auto" />}
    </label>
  );
}

/** The names of the projects, as suggestions for a field with `list="projects"`. */
export function ProjectNames(): JSX.Element {
  const projects = useSite().library.tasks.projects.filter(({ archived }) => !archived).slice(0, 200);
  return <datalist id="projects">{projects.map(({ name }) => <option value={name} />)}</datalist>;
}

/** The form that adds a task, to the given project or to one that is typed. */
export function AddTask({ project, parent }: { project?: string; parent?: string }): JSX.Element {
  return (
    <Form id="add-task" command="task add" input={{ project, parent }} submit="Add" isInline>
      <Field name="words" label="New task" hint="Add a task, like Call Bo friday at 3pm" isRequired isWide />
      {!project && <Field name="project" label="Project" hint={`Project: ${INBOX}`} list="projects" />}
      {!project && <ProjectNames />}
    </Form>
  );
}
