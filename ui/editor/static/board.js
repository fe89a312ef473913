// The draft on the stage, and changing it there by pointer and by keyboard.

import { hasExit, placeOn, sidesAt, withSide } from "./exits.js";
import { KINDS } from "./kinds.js";
import { byId, chosen, clearNotices, notify } from "./page.js";
import { Preview } from "./preview.js";
import { Strokes, cellUnder } from "./strokes.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const BRUSH_KEYS = { t: "T", p: "P", f: "F", w: "#", "#": "#", x: "exit", ".": ".", delete: ".", backspace: "." };
const COLOURS = { T: "--blue", P: "--green", F: "--fire", "#": "--wall", ".": "--ground", exit: "--green" };
const EXIT_REACH = 40; // pixels beyond an edge at which the exit brush still finds it

export class Board {
  cursor = [0, 0];
  picked = null;
  onMove = () => {};

  constructor(stage, history, player) {
    this.stage = stage;
    this.history = history;
    this.player = player;
    this.preview = new Preview(() => player.isOpen || this.redraw(), () => stage.show(this.preview.turn));
    this.strokes = new Strokes(stage, { begin: (point) => this.strokeFrom(point), hover: (point) => this.describe(this.cellAt(point)) });
    byId("stage").onkeydown = (event) => this.press(event);
    byId("stage").onkeyup = ({ key, target }) => key === "Tab" && target === byId("stage") && !player.isOpen && this.revealCursor();
  }

  get kind() {
    return KINDS[this.history.draft.kind];
  }

  get size() {
    return this.kind.size(this.history.draft);
  }

  // Otherwise a drag pans the map.
  get dragPaints() {
    return !this.player.isOpen && Boolean(this.kind.painted) && chosen("brush") in COLOURS;
  }

  // The cell of the person under the cursor.
  get person() {
    return this.history.draft.map?.[this.cursor[0]]?.[this.cursor[1]] === "P" ? this.cursor : null;
  }

  draw() {
    this.picked = null;
    this.preview.follow(this.history.draft);
    this.redraw();
  }

  redraw() {
    const { draft } = this.history, [rows, columns] = this.size, { later_fires, conflicts } = this.preview.found;
    this.stage.draw({ rows, columns, later_fires, conflicts, ...this.kind.film(draft, this.preview.found) });
    if (this.preview.turn) this.stage.show(this.preview.turn);
    byId("rules").textContent = this.kind.rules(draft, this.preview.found);
    this.moveTo(this.cursor);
  }

  // Makes a change of a kind's, and tells of its side effects.
  apply({ draft, remark }, notice = "map-notice") {
    this.history.change(draft);
    if (remark) notify(notice, remark, false);
  }

  attempt(edit) {
    clearNotices();
    try {
      this.apply(edit(this.history.draft));
    } catch (error) {
      notify("map-notice", error.message);
    }
  }

  onMap(cell) {
    return cell.map((value, axis) => clamped(value, 0, this.size[axis] - 1));
  }

  cellAt(point) {
    const cell = cellUnder(point);
    return String(cell) === String(this.onMap(cell)) ? cell : null;
  }

  moveTo(cell) {
    this.cursor = this.onMap(cell);
    this.stage.mark("cursor", [this.cursor]);
    this.stage.mark("picked", [this.picked ?? this.person].filter(Boolean));
    this.describe(this.cursor);
    this.onMove();
  }

  describe(cell) {
    if (!cell) return;
    byId("cursor").textContent = this.player.isOpen ? "" : `(${cell.join(", ")}): ${this.kind.describe(this.history.draft, cell, this.preview.found)}`;
  }

  strokeFrom(point) {
    const brush = chosen("brush"), cellAt = (at) => this.cellAt(at);
    if (this.dragPaints && brush === "exit") return this.exitStrokeFrom(point);
    const finish = (cells, hasDragged) => {
      if (cells.length === 0 || (hasDragged && !this.dragPaints)) return;
      if (this.player.isOpen) return notify("map-notice", "A plan is showing. Press “Back to editing” or Escape to change the scenario.", false);
      this.moveTo(cells.at(-1));
      this.use(brush, cells);
    };
    return { colour: this.dragPaints ? COLOURS[brush] : null, cellAt, finish };
  }

  // It keeps to the side on which it began, however the hand strays.
  exitStrokeFrom(point) {
    const first = this.onMap(cellUnder(point)), reach = 1 + EXIT_REACH / (100 * this.stage.view.scale);
    const [side] = first.every((value, axis) => Math.abs(value + 0.5 - point[axis]) <= reach) ? sidesAt(this.size, first, point) : [];
    const along = side === "left" || side === "right" ? 0 : 1;
    return {
      colour: COLOURS.exit,
      cellAt: (at) => side && this.onMap(first.with(along, Math.floor(at[along]))),
      finish: (cells) => this.toggleExits(side, first, cells),
    };
  }

  toggleExits(side, first, cells) {
    this.attempt((draft) => {
      if (!side) throw new Error("An exit lies on the edge of the map.");
      return { draft: withSide(draft, side, cells.map((cell) => placeOn(side, cell)), !hasExit(draft, side, placeOn(side, first))) };
    });
  }

  press(event) {
    if (this.player.isOpen || !isShortcut(event) || event.target !== event.currentTarget) return;
    const brush = this.kind.painted && BRUSH_KEYS[event.key.toLowerCase()], zoom = this.stage.view.command(event.key);
    if (event.key in ARROWS && !event.shiftKey) this.moveTo(this.cursor.map((value, axis) => value + ARROWS[event.key][axis]));
    else if (zoom) {
      this.stage.view.centre = this.stage.centre(this.cursor);
      zoom();
    } else if (event.key === "Escape" && this.strokes.current) this.strokes.cancel();
    else if (event.key === "Enter" || event.key === " ") this.use(chosen("brush"));
    else if (brush) this.use(brush);
    else return;
    event.preventDefault();
    if (event.key !== "Escape") this.revealCursor();
  }

  revealCursor() {
    this.stage.view.reveal(...this.stage.centre(this.cursor));
  }

  use(brush, cells = [this.cursor]) {
    const { kind, cursor } = this;
    if (kind.swapped) this.pick();
    else if (kind.parked) this.attempt((draft) => kind.parked(draft, cursor));
    else if (brush === "exit") this.toggleExits(sidesAt(this.size, cursor)[0], cursor, cells);
    else if (brush in COLOURS) this.attempt((draft) => kind.painted(draft, cells, brush));
  }

  pick() {
    const first = this.picked;
    this.picked = first === null ? this.cursor : null;
    this.moveTo(this.cursor);
    if (first && String(first) !== String(this.cursor)) this.attempt((draft) => this.kind.swapped(draft, first, this.cursor));
  }
}
