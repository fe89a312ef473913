// The fields and buttons that set up a scenario, kept in step with the draft.

import { begunAnew, withKeys } from "./cells.js";
import { SIDES, placesOf, withSide } from "./exits.js";
import { Field } from "./fields.js";
import { KINDS } from "./kinds.js";
import { ask, byId, chosen, forgetNews, noticeBeside, numberIn, reportingTo, requireNoneHeld } from "./page.js";
import { needsAt, withNeeds } from "./rescue.js";

export class Setup {
  fields = [];

  constructor(history, board) {
    this.history = history;
    this.board = board;
    this.connectSizes();
    this.connectRules();
    this.connectPerson();
    this.connectButtons();
    this.connectUndo();
    board.onMove = () => this.showFields();
    for (const brush of document.querySelectorAll("[data-shape]")) {
      brush.querySelector(".swatch").append(svgElement("svg", { viewBox: "-50 -50 100 100" }, ...SHAPES[brush.dataset.shape]("")));
    }
  }

  get kind() {
    return KINDS[this.history.draft.kind];
  }

  field(id, read, edit, part = () => "") {
    const { history } = this;
    this.fields.push(new Field(id, {
      read: () => read(history.draft) ?? null,
      write: (value) => {
        const { draft, remark } = edit(history.draft, value);
        history.change(draft);
        return remark;
      },
      subject: () => [history.draft.kind, history.draft.name, part()],
    }));
  }

  connectSizes() {
    ["rows", "columns"].forEach((id, axis) =>
      this.field(id, (draft) => this.kind.size(draft)[axis], (draft, side) => this.kind.resized(draft, ...this.kind.size(draft).with(axis, side))));
    this.field("size", ({ size }) => size, (draft, size) => this.kind.resized(draft, size));
    this.field("horizon", ({ horizon }) => horizon, (draft, horizon) => ({ draft: { ...draft, horizon } }));
  }

  connectRules() {
    for (const [id, key] of [["charge", "charge_pickup_turn"], ["leave-behind", "leave_behind"], ["following", "following"]]) {
      const usual = key === "following";
      this.field(id, (draft) => draft[key] ?? usual, (draft, value) => ({ draft: withKeys(draft, { [key]: value === usual ? undefined : value }) }));
    }
    this.field("spread", ({ fire }) => fire?.spreads_every, (draft, turns) => ({
      draft: withKeys(draft, { fire: turns === null ? undefined : { spreads_every: turns } }),
      remark: draft.fire?.burns && "This replaces the burn table. Undo brings it back.",
    }));
    for (const side of SIDES) {
      const isOpen = (draft) => {
        const places = placesOf(draft, side);
        return places.includes(null) || (places.length ? null : false);
      };
      this.field(`exit-${side}`, isOpen, (draft, value) => ({ draft: withSide(draft, side, null, value) }));
    }
  }

  connectPerson() {
    const { board } = this;
    for (const key of ["priority", "deadline"]) {
      const edit = (draft, value) => ({ draft: withNeeds(draft, board.person, { [key]: value ?? (key === "priority" ? 1 : undefined) }) });
      this.field(key, (draft) => board.person && needsAt(draft, board.person)[key], edit, () => board.person);
    }
  }

  connectButtons() {
    const { history } = this;
    const on = (id, eventName, edit, notice = noticeBeside(byId(id))) =>
      byId(id).addEventListener(eventName, reportingTo(notice, async () => this.board.apply(await edit(history.draft), notice)));
    const anew = (change) => ({ ...change, draft: begunAnew(change.draft) });
    on("clear", "click", (draft) => anew(this.kind.cleared(draft)));
    on("clear-start", "click", (draft) => anew(this.kind.cleared(draft)));
    on("random-start", "click", (draft) => anew(this.kind.scattered(draft)));
    on("kinds", "change", async () => {
      const kind = chosen("kind");
      return { draft: history.latestOf(kind) ?? (await ask(`examples/${KINDS[kind].example}`).finally(() => this.show())).draft };
    }, "file-notice");
    on("random", "click", async (draft) => {
      requireNoneHeld();
      const [rows, cols] = this.kind.size(draft), seed = Math.floor(Math.random() * 1e6);
      const crowd = this.kind.painted ? { family: byId("family").value, trucks: numberIn("trucks"), people: numberIn("people") } : {};
      const made = await ask("random", { kind: draft.kind, seed, sizes: { rows, cols, ...crowd } });
      if (history.draft !== draft) throw new Error("The scenario changed meanwhile, so it was kept.");
      return anew(this.kind.withRandom(draft, made));
    });
  }

  connectUndo() {
    const { history } = this;
    for (const step of ["undo", "redo"]) {
      byId(step).onclick = () => {
        forgetNews();
        history[step]();
      };
    }
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase(), isTyping = event.target.matches("input[type=number]");
      if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || document.querySelector("dialog[open]")) return;
      const field = isTyping && this.fields.find(({ input }) => input === event.target);
      if (isTyping && !field) return; // a setting that is no part of the draft has the browser's undo
      event.preventDefault();
      if (field && field.isAhead) field.reset();
      else if (key === "y" || event.shiftKey) history.redo();
      else history.undo();
    });
  }

  show() {
    const { history, kind } = this, { draft } = history;
    document.title = `${draft.name} - emberplan`;
    document.querySelector(`input[name="kind"][value="${draft.kind}"]`).checked = true;
    for (const part of document.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(draft.kind);
    byId("rows").max = byId("columns").max = kind.mostSide ?? "";
    byId("spread").placeholder = draft.fire?.burns ? "table" : "never";
    byId("native").textContent = kind.solver;
    byId("undo").disabled = !history.canUndo;
    byId("redo").disabled = !history.canRedo;
    byId("clear-start").disabled = !draft.start;
    this.showConstraints();
    this.showFields();
  }

  // As the file has them. They are not edited here, but one that no longer fits the map must be removable.
  showConstraints() {
    const { history } = this, { constraints = [] } = history.draft;
    byId("constraints-card").hidden = constraints.length === 0;
    byId("constraints").replaceChildren(...constraints.map((keys, at) => {
      const text = JSON.stringify(keys).slice(1, -1).replaceAll('"', "").replace(/[,:]/g, "$& ");
      const onclick = () => history.change(withKeys(history.draft, { constraints: constraints.length > 1 ? constraints.toSpliced(at, 1) : undefined }));
      return element("li", {}, element("code", {}, text), element("button", { type: "button", ariaLabel: `Remove constraint ${at + 1}`, onclick }, "Remove"));
    }));
  }

  showFields() {
    const { person } = this.board;
    byId("person-title").textContent = person ? `Person at (${person.join(", ")})` : "Person";
    byId("person-hint").textContent = person ? "A priority multiplies their distress." : "Select a person on the map first.";
    byId("priority").disabled = byId("deadline").disabled = !person;
    for (const field of this.fields) field.show();
  }
}
