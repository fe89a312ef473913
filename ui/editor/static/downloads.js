// The draft in hand as a file: in its own layout if the server has written it, and plainly if the server is gone.

import { ask } from "./page.js";

export const isText = (name) => /\.txt$/i.test(name);

export class Downloads {
  #history;
  #written = null; // the latest draft that the server wrote under its origin's name
  #isAsking = false;

  constructor(history) {
    this.#history = history;
    history.listeners.push(() => this.#writeAhead());
    this.#writeAhead();
  }

  // Gives `{ name, text, isPlain }`.
  async fileNamed(name) {
    const { draft, origin } = this.#history, written = this.#written;
    if (written?.draft === draft && written.origin === origin && origin.name === name) return { name, text: written.text };
    try {
      return { name, ...(await ask("text", { draft, name, origin })) };
    } catch (error) {
      if (!error.isUnanswered) throw error;
      return { ...plainFile(draft, name, origin), isPlain: true };
    }
  }

  // Only the server can keep each comment in its place, so it is asked while it is there. Edits made meanwhile share the next question.
  async #writeAhead() {
    const { draft, origin } = this.#history;
    if (this.#isAsking || !origin?.notes.length) return;
    this.#isAsking = true;
    const reply = await ask("text", { draft, name: origin.name, origin }).catch(() => null); // a download will say why
    this.#isAsking = false;
    if (reply) this.#written = { draft, origin, text: reply.text };
    if (draft !== this.#history.draft) this.#writeAhead();
  }
}

const lines = (texts) => texts.map((text) => `${text}\n`).join("");

// JSON's values are YAML's too. A list gets a line for each item.
const entry = ([key, value]) =>
  Array.isArray(value) ? [`${key}:`, ...value.map((item) => `  - ${JSON.stringify(item)}`)] : `${key}: ${JSON.stringify(value)}`;

// The origin's comments or title stand at the top. What a .txt file cannot hold goes to a YAML file of the same stem.
function plainFile(draft, name, origin) {
  const entries = Object.entries(draft).filter(([, value]) => value != null), notes = origin?.notes ?? [];
  const isMapAlone = draft.kind === "rescue" && entries.every(([key]) => ["kind", "name", "map"].includes(key));
  if (!isMapAlone || !isText(name)) {
    return { name: name.replace(/\.txt$/i, ".yaml"), text: lines([...notes.map((note) => `# ${note}`), ...entries.flatMap(entry)]) };
  }
  const border = `+${"-".repeat(draft.map[0].length)}+`, hasTitle = notes.length > 0 && isText(origin.name);
  return { name, text: lines(hasTitle ? [...notes, border, ...draft.map.map((row) => `|${row}|`), border] : draft.map) };
}
