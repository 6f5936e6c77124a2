/** The parts that many views share. @module */
import type { Child } from "hono/jsx";
import { HOSTS } from "../../hosts/mod.ts";
import { type JSX, useSite } from "./site.ts";

/** A link to a view. Where the saved page lacks that view, it is plain text. */
export function Link(
  { to, anchor, children, ...rest }: { to: string; anchor?: string; children: Child; class?: string; dir?: "auto" },
): JSX.Element {
  const href = useSite().href(to, anchor);
  return href ? <a href={href} {...rest}>{children}</a> : <span {...rest}>{children}</span>;
}

/** A titled card. */
export function Panel(
  { title, to, aside, children }: { title: string; to?: string; aside?: Child; children: Child },
): JSX.Element {
  return (
    <section class="panel" data-panel={title}>
      <header>
        <h2>{to ? <Link to={to}>{title}</Link> : title}</h2>
        <span class="aside">{aside}</span>
      </header>
      {children}
    </section>
  );
}

/** A view's main column, and the narrow one beside it. On a phone that one goes below, unless it leads. */
export function Columns(
  { side, children, sideLeads }: { side: Child; children: Child; sideLeads?: boolean },
): JSX.Element {
  return (
    <div class={sideLeads ? "columns side-leads" : "columns"}>
      <div>{children}</div>
      <div>{side}</div>
    </div>
  );
}

/** A view's title, under a line that says what it is. */
export function Heading({ above, children }: { above?: Child; children: Child }): JSX.Element {
  return (
    <header class="heading">
      {above && <p class="above">{above}</p>}
      <h1 dir="auto" tabindex={-1}>{children}</h1>
    </header>
  );
}

/** What a panel says when it has nothing to list. */
export function Empty({ lead, children }: { lead?: string; children?: Child }): JSX.Element {
  return <p class="empty">{lead && <strong>{lead}</strong>} {children}</p>;
}

/** Text in which backticks mark a command. */
export function WithCode({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, at) => at % 2 ? <code>{part}</code> : part)}</>;
}

/** How to start a skill on each host. */
export function Skill({ name }: { name: string }): JSX.Element {
  const ways = Object.values(HOSTS).map(({ title, skillPrefix }) => `\`${skillPrefix}${name}\` in ${title}`);
  return <WithCode text={ways.join(", or ")} />;
}

/** A number with its thousands apart. */
export function figure(count: number): string {
  return `${count}`.replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** Labelled values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, Child> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(facts).filter(([, value]) => [value].flat().some(Boolean)).map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

/** Links of which one is the current choice. */
export function Choices(
  { label, choices }: { label: string; choices: { name: Child; to: string; isCurrent: boolean }[] },
): JSX.Element {
  const { href } = useSite();
  return (
    <nav class="choices" aria-label={label}>
      {choices.map(({ name, to, isCurrent }) => (
        <a href={href(to)} aria-current={isCurrent ? "true" : undefined}>{name}</a>
      ))}
    </nav>
  );
}

/** Links to the pages before and after one of a long list. `at` gives a page's address, counting from 0. */
export function Pager(
  { page, size, total, at }: { page: number; size: number; total: number; at(page: number): string },
): JSX.Element | null {
  const { isServed } = useSite();
  if (total <= size && page === 0) return null;
  if (!isServed) return <NotSaved count={total - size} />;
  return (
    <p class="pager">
      {page > 0 && <Link to={at(page - 1)}>Previous</Link>}
      <span>
        {figure(Math.min(total, page * size + 1))} to {figure(Math.min(total, (page + 1) * size))} of {figure(total)}
      </span>
      {(page + 1) * size < total && <Link to={at(page + 1)}>Next</Link>}
    </p>
  );
}

/** Says what the saved page leaves out. */
export function NotSaved({ count }: { count?: number }): JSX.Element {
  return (
    <Empty>
      {count ? `${figure(count)} more are` : "The rest is"} not on this page. <code>kevin dashboard --serve</code>{" "}
      shows everything.
    </Empty>
  );
}

/** Says where the rest of a text that was cut is. */
export function RestOfText(): JSX.Element {
  return useSite().isServed ? <Empty>The rest is too long to show. It is in the file.</Empty> : <NotSaved />;
}
