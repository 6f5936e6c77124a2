/** Works out which turns a rewind takes back. @module */

/** The turns that a rewind undid, and those of an undone branch that it returned to. */
export interface Rewind {
  undone: string[];
  restored: string[];
}

/** A transcript's turns as a tree. They are numbered from 1 in the order that they were written. */
export class TurnTree {
  #ids: string[] = [""];
  #parents: number[] = [0];
  #tip = 0;

  /** Adds a turn to the end of the conversation. */
  add(id: string): void {
    this.#parents.push(this.#tip);
    this.#tip = this.#ids.push(id) - 1;
  }

  /** Makes the conversation end at this turn, or with 0 makes it empty. */
  rewind(to: number): Rewind {
    const rewind: Rewind = { undone: [], restored: [] };
    // A parent has a lower number than its child, so the two walks meet where the branches part.
    for (let [left, joined] = [this.#tip, to]; left !== joined;) {
      if (left > joined) rewind.undone.push(this.#ids[left]!), left = this.#parents[left]!;
      else rewind.restored.push(this.#ids[joined]!), joined = this.#parents[joined]!;
    }
    this.#tip = to;
    return { undone: rewind.undone.reverse(), restored: rewind.restored.reverse() };
  }
}
