// What the server's rules make of the draft: the turn from which each cell burns, its constraints, or the conflicts of a starting board.

import { KINDS } from "./kinds.js";
import { ask, byId, notify } from "./page.js";

export class Preview {
  found = {};
  wanted = null;
  isAsking = false;

  // `onFound` follows each answer, and `onTurn` each move of the slider.
  constructor(onFound, onTurn) {
    this.onFound = onFound;
    byId("fire-turn").oninput = () => {
      this.showTurn();
      onTurn();
    };
  }

  get turn() {
    return byId("fire-turn").valueAsNumber;
  }

  // Until the answer comes, the last one stands if the size is the same, so that the map does not flicker.
  follow(draft) {
    const kind = KINDS[draft.kind], keys = kind.previewKeys?.(draft), shape = String([draft.kind, kind.size(draft)]);
    if (!keys || shape !== this.shape) this.accept({});
    this.shape = shape;
    if (keys && this.wanted && Object.entries(keys).every(([key, value]) => this.wanted[key] === value)) return;
    this.wanted = keys && { kind: draft.kind, ...keys };
    if (!this.isAsking) this.catchUp();
  }

  // One question at a time: edits that are made meanwhile share the next.
  async catchUp() {
    const { wanted } = this;
    if (!wanted) return;
    this.isAsking = true;
    const answer = await ask("preview", { draft: wanted }).catch((error) => error);
    this.isAsking = false;
    if (wanted !== this.wanted) return this.catchUp();
    if (answer instanceof Error) notify("map-notice", answer.message);
    this.accept(answer instanceof Error ? { fault: answer.message } : answer);
    this.onFound();
  }

  accept(answer) {
    const { burn_turns: burnTurns, conflicts, drawn, seats, sentences, fault = "" } = answer;
    const later = [];
    burnTurns?.forEach((turns, row) => turns.forEach((turn, column) => turn >= 0 && later.push([row, column, turn])));
    this.found = { burnTurns, conflicts: conflicts && [conflicts], later_fires: later, drawn, seats, sentences };
    notify("constraints-fault", fault); // which stays for as long as the fault does
    const reopenings = (drawn?.zones ?? []).filter(({ last }) => last !== null).map(({ last }) => last + 1);
    byId("fire-turn").max = later.reduce((last, [, , turn]) => Math.max(last, turn), Math.max(0, ...reopenings));
    byId("fire-view").hidden = !burnTurns && reopenings.length === 0;
    this.showTurn();
  }

  showTurn() {
    byId("fire-turn-text").textContent = `${this.turn} of ${byId("fire-turn").max}`;
  }
}
