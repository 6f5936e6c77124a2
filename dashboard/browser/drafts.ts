/// <reference lib="dom" />
/** Keeps what the user has typed into a form while the page around it changes. @module */
import { all } from "./page.ts";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** The value that a field had when the server sent it. */
function original(field: Field): string {
  return field instanceof HTMLSelectElement ? field.querySelector("[selected]")?.textContent ?? "" : field.defaultValue;
}

/** The fields that the user has changed. */
export function changedFields(within: ParentNode): Field[] {
  return all<Field>("form [name]", within).filter((field) => field.value !== original(field));
}

/**
 * Brings a form that has a draft up to date with the server's newer copy. Fields that the user has not touched take
 * their new values. If both have changed one field, the form keeps its old version, so that saving it is refused. After
 * that refusal it `yields`: the field takes the new value, and the user's text is put below it.
 */
export function mergeDraft(form: HTMLFormElement, newer: HTMLFormElement, yields: boolean): void {
  let hasConflict = false;
  for (const field of all<Field>("[name]", form)) {
    const theirs = newer.elements.namedItem(field.name) as Field | null;
    if (theirs && original(theirs) === original(field)) continue;
    const isChanged = field.value !== original(field);
    if (isChanged && (!yields || !theirs)) hasConflict = true;
    else if (theirs) {
      const draft = Object.assign(document.createElement("pre"), { className: "draft", textContent: field.value });
      field.replaceWith(document.importNode(theirs, true), ...isChanged ? [draft] : []);
    }
  }
  if (!hasConflict && newer.dataset.version) form.dataset.version = newer.dataset.version;
}
