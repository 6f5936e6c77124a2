/// <reference lib="dom" />
/** Sends the commands of the served app's forms and buttons, and shows what came of them. @module */
import type { CommandReply, CommandRequest } from "../server/commands.ts";
import { changedFields } from "./drafts.ts";
import { refresh, urlOf } from "./live.ts";
import { all, byId } from "./page.ts";

const TOAST_MS = 8000;
let toastTimer: ReturnType<typeof setTimeout> | undefined;
let sending: Promise<unknown> = Promise.resolve();

function toast({ message, address, replacesView, undo }: CommandReply, isError: boolean): void {
  const box = Object.assign(document.createElement("p"), { className: isError ? "late" : "" });
  box.append(Object.assign(document.createElement("span"), { textContent: message }));
  if (address && !replacesView) {
    box.append(Object.assign(document.createElement("a"), { href: urlOf(address), textContent: "Open" }));
  }
  if (undo) {
    const button = box.appendChild(Object.assign(document.createElement("button"), { textContent: "Undo" }));
    Object.assign(button.dataset, { command: undo.command, input: JSON.stringify(undo.input) });
  }
  byId("toast").replaceChildren(box);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.matches(":hover, :focus-within") || box.remove(), TOAST_MS);
}

function requestOf(control: HTMLElement): CommandRequest {
  const { command = "", input = "{}", version } = control.dataset;
  const fields = changedFields(control).map(({ name, value, dataset: { separator } }) => [
    name,
    separator ? value.split(separator).map((item) => item.trim()).filter(Boolean) : value,
  ]);
  return { command, version, input: { ...JSON.parse(input), ...Object.fromEntries(fields) } };
}

async function post(request: CommandRequest): Promise<{ status: number; reply: CommandReply }> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(urlOf("commands"), { method: "POST", headers, body: JSON.stringify(request) });
    return { status: response.status, reply: await response.json() };
  } catch {
    return { status: 0, reply: { message: "The dashboard's server did not answer, so nothing was saved." } };
  }
}

async function sendForm(form: HTMLFormElement, isForced: boolean): Promise<void> {
  const editor = form.closest("details");
  const close = (): void => {
    form.reset();
    all(".draft", form).forEach((draft) => draft.remove());
    form.querySelector(".error")!.textContent = "";
    editor?.removeAttribute("open");
    (editor?.querySelector("summary") ?? form.querySelector<HTMLElement>("[name]"))?.focus();
  };
  if (changedFields(form).length === 0) return close();
  const request = requestOf(form);
  if (isForced) request.input.force = true;
  const { status, reply } = await post(request);
  if (status === 200) {
    close();
    if (reply.replacesView && reply.address) history.replaceState(null, "", urlOf(reply.address));
    await refresh();
    return toast(reply, false);
  }
  if (status === 409) await refresh(form);
  const advice = form.querySelector(".draft")
    ? "The form now has the new text, with yours below it."
    : "Check it, and save again.";
  const force = Object.assign(document.createElement("button"), { value: "force", textContent: "Go ahead anyway" });
  form.querySelector(".error")!.replaceChildren(
    status === 409 ? `${reply.message} ${advice}` : reply.message,
    ...reply.canForce ? [force] : [],
  );
}

async function sendButton(button: HTMLElement, request: CommandRequest): Promise<void> {
  // A tick that waited for an earlier one takes the version that the earlier one left.
  const { status, reply } = await post({ ...request, version: button.dataset.version });
  await refresh();
  if (status !== 200 || button.role !== "checkbox") toast(reply, status !== 200);
}

/** Sends a control's command after those before it. A second press is ignored until the first is answered. */
function send(control: HTMLElement, isForced = false): void {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  const request = requestOf(control);
  sending = sending.then(() =>
    control instanceof HTMLFormElement ? sendForm(control, isForced) : sendButton(control, request)
  )
    .finally(() => control.ariaBusy = null);
}

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const form = target.closest("form");
  if (event.isComposing) return;
  if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return form.requestSubmit();
  if (form && event.key === "Escape") {
    form.closest("details")?.removeAttribute("open");
    return form.closest("details")?.querySelector("summary")?.focus() ?? target.blur();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea, select")) return;
  if (event.key === "x") target.closest(".row")?.querySelector("button")?.click();
  else if (event.key === "n") document.querySelector<HTMLElement>("form.inline [name]")?.focus();
  else if (event.key === "e") {
    byId("edit")?.setAttribute("open", "");
    byId("edit")?.querySelector<HTMLElement>("[name]")?.focus();
  } else return;
  event.preventDefault();
}

/** Makes the forms, the buttons and their keys work. */
export function startCommands(): void {
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.target as HTMLElement, event.submitter?.getAttribute("value") === "force");
  });
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("button[data-command]");
    if (button) send(button);
  });
  document.addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => {
    if (all(".editor").some((editor) => changedFields(editor).length > 0)) event.preventDefault();
  });
}
