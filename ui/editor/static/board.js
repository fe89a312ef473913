// Changing the draft on the stage, by pointer and by keyboard.

import { KINDS } from "./kinds.js";
import { byId, chosen, notify } from "./page.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LETTERS = { t: "T", p: "P", f: "F", ".": ".", delete: ".", backspace: "." };

export class Board {
  cursor = [0, 0];
  picked = null;
  stroke = null;

  constructor(stage, history, player, leavePlan) {
    Object.assign(this, { stage, history, player, leavePlan });
    const area = byId("stage");
    area.onpointerdown = (event) => {
      const cell = stage.cellAt(event);
      if (!cell || event.button !== 0) return;
      if (player.isOpen) return this.explainLock();
      area.setPointerCapture(event.pointerId);
      this.stroke = { before: history.draft };
      this.moveTo(cell);
      this.use();
    };
    area.onpointermove = (event) => {
      const cell = stage.cellAt(event);
      if (cell && this.stroke && this.kind.painted) this.dragTo(cell);
      else if (cell) this.describe(cell);
    };
    area.onpointerup = area.onpointercancel = () => (this.stroke = null);
    area.onkeydown = (event) => this.press(event);
  }

  get kind() {
    return KINDS[this.history.draft.kind];
  }

  draw() {
    const [rows, columns] = this.kind.size(this.history.draft);
    this.stage.draw({ rows, columns, ...this.kind.film(this.history.draft) });
    this.picked = null;
    this.moveTo(this.cursor);
  }

  moveTo(cell) {
    const size = this.kind.size(this.history.draft);
    this.cursor = cell.map((value, axis) => Math.max(0, Math.min(value, size[axis] - 1)));
    this.stage.mark("cursor", [this.cursor]);
    this.describe(this.cursor);
  }

  describe(cell) {
    byId("cursor").textContent = this.player.isOpen ? "" : `(${cell.join(", ")}): ${this.kind.describe(this.history.draft, cell)}`;
  }

  // A quick drag skips cells, so walk through each one on the way.
  dragTo(cell) {
    const from = this.cursor, steps = Math.max(...cell.map((value, axis) => Math.abs(value - from[axis])));
    for (let step = 1; step <= steps; step++) {
      this.moveTo(from.map((value, axis) => Math.round(value + ((cell[axis] - value) * step) / steps)));
      this.use();
    }
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const letter = LETTERS[event.key.toLowerCase()];
    if (this.player.isOpen) {
      const button = { " ": this.player.toggle, ArrowLeft: this.player.back, ArrowRight: this.player.forward }[event.key];
      if (button) button.click();
      else if (event.key === "Escape") this.leavePlan();
      else return;
    } else if (event.key in ARROWS) this.moveTo(this.cursor.map((value, axis) => value + ARROWS[event.key][axis]));
    else if (event.key === "Enter" || event.key === " ") this.use();
    else if (letter && this.kind.painted) this.paint(letter);
    else return;
    event.preventDefault();
  }

  explainLock() {
    notify("map-notice", "A plan is showing. Press “Back to editing” or Escape to change the scenario.", false);
  }

  use() {
    if (this.kind.painted) this.paint(chosen("brush"));
    else if (this.kind.swapped) this.pick();
  }

  paint(letter) {
    const { history } = this;
    try {
      history.change(this.kind.painted(history.draft, this.cursor, letter), this.stroke !== null && this.stroke.before !== history.draft);
    } catch (error) {
      notify("map-notice", error.message);
    }
  }

  pick() {
    const first = this.picked;
    this.picked = first === null ? this.cursor : null;
    this.stage.mark("picked", this.picked ? [this.picked] : []);
    if (first && String(first) !== String(this.cursor)) this.history.change(this.kind.swapped(this.history.draft, first, this.cursor));
  }
}
