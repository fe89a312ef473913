// The draft in hand, with undo and redo.

export class History {
  #past = [];
  #future = [];

  constructor(draft, onChange) {
    this.draft = draft;
    this.onChange = onChange;
  }

  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  // With `continues`, the change joins the one before it, as the cells of one stroke do.
  change(draft, continues = false) {
    if (draft === this.draft) return;
    if (!continues) this.#past.push(this.draft);
    this.#future = [];
    this.#become(draft);
  }

  undo() { this.#step(this.#past, this.#future); }
  redo() { this.#step(this.#future, this.#past); }

  latestOf(kind) {
    return this.#past.findLast((draft) => draft.kind === kind);
  }

  #step(from, to) {
    if (from.length === 0) return;
    to.push(this.draft);
    this.#become(from.pop());
  }

  #become(draft) {
    this.draft = draft;
    this.onChange();
  }
}
