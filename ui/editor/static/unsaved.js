// Knows which drafts exist outside the page, and warns before any other is lost.

// Keys in order, and without those that are unset, so that equal drafts look alike.
const fingerprint = (draft) => JSON.stringify(Object.entries(draft).filter(([, value]) => value != null).sort(([a], [b]) => (a < b ? -1 : 1)));

export class Unsaved {
  #history;
  #elsewhere = new Set();
  #onDisk;
  #kinds = new Set();

  constructor(history) {
    this.#history = history;
    this.#kinds.add(history.draft.kind);
    this.#onDisk = fingerprint(history.draft);
    history.listeners.push(() => {
      const { draft } = history;
      if (!this.#kinds.has(draft.kind)) this.existsElsewhere(draft); // a kind begins as an example
      this.#kinds.add(draft.kind);
    });
    addEventListener("beforeunload", (event) => this.drafts.length > 0 && event.preventDefault());
  }

  get drafts() {
    return this.#history.latestDrafts.filter((draft) => {
      const print = fingerprint(draft);
      return print !== this.#onDisk && !this.#elsewhere.has(print);
    });
  }

  // It was downloaded, or is an example or an opened file.
  existsElsewhere(draft) { this.#elsewhere.add(fingerprint(draft)); }

  saved(draft) {
    // What the file held is no unsaved work, if another scenario was opened and saved in its place.
    if (this.#history.latestDrafts.some((left) => fingerprint(left) === this.#onDisk)) this.#elsewhere.add(this.#onDisk);
    this.fileHolds(draft);
  }

  // The named file holds this draft, or none that the page knows.
  fileHolds(draft) { this.#onDisk = draft && fingerprint(draft); }
}
