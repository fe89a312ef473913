// The draft in hand, with undo and redo. Each step also remembers where its draft came from.

export class History {
  #past = [];
  #future = [];
  #now;

  constructor(draft, onChange) {
    // `origins` holds the text that each kind was opened from, and `file` is the one that Save writes.
    this.#now = { draft, origins: {}, file: null };
    this.listeners = [onChange];
  }

  get draft() { return this.#now.draft; }
  get origin() { return this.#now.origins[this.draft.kind]; }
  get file() { return this.#now.file; }
  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  // Where each line of work stands: the draft in hand, and those left by opening another or changing the kind.
  get latestDrafts() {
    const steps = [...this.#past, this.#now];
    return [...new Map(steps.map(({ draft, origins }) => [origins[draft.kind] ?? draft.kind, draft])).values()];
  }

  beginWith(origin, file) {
    Object.assign(this.#now, { origins: { [this.draft.kind]: origin }, file });
  }

  change(draft) {
    if (draft !== this.draft) this.#advance({ ...this.#now, draft });
  }

  open(draft, origin, file = this.file) {
    this.#advance({ draft, origins: { ...this.#now.origins, [draft.kind]: origin }, file });
  }

  undo() { this.#step(this.#past, this.#future); }
  redo() { this.#step(this.#future, this.#past); }

  latestOf(kind) {
    return this.#past.findLast(({ draft }) => draft.kind === kind)?.draft;
  }

  #advance(step) {
    this.#past.push(this.#now);
    this.#future = [];
    this.#become(step);
  }

  #step(from, to) {
    if (from.length === 0) return;
    to.push(this.#now);
    this.#become(from.pop());
  }

  #become(step) {
    this.#now = step;
    for (const listener of this.listeners) listener();
  }
}
