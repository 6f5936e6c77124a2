import type { Action, Step } from "./script.ts";

/** A request that reached the model. */
export interface ModelRequest {
  headers: Record<string, string>;
  // deno-lint-ignore no-explicit-any
  body: any;
  /** Every string in the body, unescaped, one after another. */
  text: string;
  /** `side` is the host's own business, such as a title for the session. */
  kind: "turn" | "compaction" | "side";
}

/** A call of one of the host's tools. */
export interface Call {
  name: string;
  input: object | string;
  namespace?: string;
  /** More input, made from the output of the call before this one. */
  fromPrevious?(output: string): object;
}

/** What the model sends back. */
export type Reply = { text: string } | { id: string; call: Call; inputTokens: number };

/** One host's wire format, and its tools. */
export interface Dialect {
  path: string | RegExp;
  kind(request: Omit<ModelRequest, "kind">): ModelRequest["kind"];
  /** The calls that carry out a step, in order. The last one's output is the step's result. */
  calls(step: Exclude<Action, { compact: true }> | { subagent: string }, request: ModelRequest, cwd: string): Call[];
  /** The output of a call, if the request holds it. */
  output(request: ModelRequest, id: string): string | undefined;
  /** Whether the request comes from the subagent that was given `task`. */
  isSubagent(request: ModelRequest, task: string): boolean;
  /** Whether a request to this path wants its one event as plain JSON. */
  isUnstreamed?(path: string): boolean;
  /** The server-sent events of a reply. */
  events(reply: Reply, request: ModelRequest): ({ type?: string } & Record<string, unknown>)[];
}

/** What the model has seen so far. */
export interface Observed {
  requests: ModelRequest[];
  /** All the text that reached the model. */
  seen: string;
  /** For each step played, the tool's output as the model saw it; "" for `say`. A subagent's steps are not listed. */
  results: string[];
}

/** A scripted model on loopback. */
export interface Model extends AsyncDisposable {
  url: string;
  observed: Observed;
  /** How many steps are still to be played. */
  remaining(): number;
  /** Settles when the host must die: with nothing at a `kill` step, or with the error that a step threw. */
  stop: Promise<unknown>;
}

interface Conversation {
  steps: Step[];
  results: string[];
  /** The calls of the step in progress, the first of which has been sent. */
  calls: Extract<Reply, { id: string }>[];
}

const FULL_CONTEXT = 990_000;

/** All the strings in a JSON value, one a line. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  return value && typeof value === "object" ? Object.values(value).map(textOf).filter(Boolean).join("\n") : "";
}

/** Serves a script. A step is over when a request holds its output, so retries and side requests do not advance it. */
export function serveModel(dialect: Dialect, script: Step[], cwd: string, headers: HeadersInit = {}): Model {
  const main: Conversation = { steps: [...script], results: [], calls: [] };
  const subagents = new Map<string, Conversation>();
  const observed: Observed = { requests: [], seen: "", results: main.results };
  const stop = Promise.withResolvers<unknown>();
  const closed = Promise.withResolvers<undefined>();

  async function advance(conversation: Conversation, request: ModelRequest): Promise<Reply | undefined> {
    const { steps, results, calls } = conversation;
    while (calls.length === 0) {
      const step = steps.shift();
      if (!step) return { text: "Done." };
      if (typeof step === "function") steps.unshift(...[await step([...results]) ?? []].flat());
      else if ("say" in step) return results.push(""), { text: step.say };
      else if ("kill" in step) return stop.resolve(undefined), closed.promise;
      else {
        if ("subagent" in step) subagents.set(step.subagent, { steps: [...step.script], results: [], calls: [] });
        const inputTokens = "compact" in step ? FULL_CONTEXT : 100;
        for (const call of dialect.calls("compact" in step ? { shell: "pwd" } : step, request, cwd)) {
          calls.push({ id: `call_${crypto.randomUUID().replaceAll("-", "")}`, call, inputTokens });
        }
      }
    }
    return calls[0];
  }

  function reply(request: ModelRequest): Reply | Promise<Reply | undefined> {
    if (request.kind === "side") return { text: "Untitled" };
    const conversation = [...subagents].findLast(([task]) => dialect.isSubagent(request, task))?.[1] ?? main;
    const [sent] = conversation.calls;
    // The host may drop the call that filled the context before the model sees its output.
    const output = sent && (sent.inputTokens === FULL_CONTEXT ? "" : dialect.output(request, sent.id));
    if (output !== undefined) {
      conversation.calls.shift();
      const next = conversation.calls[0]?.call;
      if (next) Object.assign(next.input, next.fromPrevious?.(output));
      else conversation.results.push(output);
    }
    if (request.kind === "compaction") return { text: "<summary>The session so far.</summary>" };
    return advance(conversation, request);
  }

  async function answer(http: Request): Promise<Response> {
    const { pathname } = new URL(http.url);
    if (pathname.match(dialect.path)?.[0] !== pathname) return new Response(null, { status: 404 });
    const sentHeaders = Object.fromEntries(http.headers);
    const body = await http.json();
    const received = { headers: sentHeaders, body, text: textOf(body) };
    const request = { ...received, kind: dialect.kind(received) };
    observed.requests.push(request);
    observed.seen += `${request.text}\n`;
    const chosen = await Promise.race([reply(request), closed.promise]);
    const events = chosen ? dialect.events(chosen, request) : [];
    if (dialect.isUnstreamed?.(pathname)) return Response.json(events[0] ?? {});
    const stream = events.map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    ).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream", ...headers } });
  }

  const onError = (error: unknown): Response => (stop.resolve(error), new Response(null, { status: 400 }));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, onError }, answer);
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    observed,
    remaining: () => main.steps.length + main.calls.length,
    stop: stop.promise,
    [Symbol.asyncDispose]: () => (closed.resolve(undefined), server.shutdown()),
  };
}
