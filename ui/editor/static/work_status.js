// The progress and the Cancel button of the work in hand.

import { Work } from "./work.js";

export class WorkStatus {
  #work = null;

  constructor(area, progress, cancelButton) {
    this.area = area;
    this.progress = progress;
    cancelButton.onclick = () => this.cancel();
    addEventListener("pagehide", () => this.cancel());
  }

  // Gives the answers, and the error if one cut them short. Work that was dropped is of no interest.
  async follow(request) {
    this.drop();
    const work = (this.#work = new Work());
    this.progress.textContent = "";
    this.area.hidden = false;
    const error = await work.follow(request, (words) => (this.progress.textContent = words)).catch((caught) => caught);
    if (work !== this.#work) return { isDropped: true };
    this.#work = null;
    this.area.hidden = true;
    return { answers: work.answers, error, isCancelled: work.isCancelled };
  }

  cancel() {
    this.#work?.cancel();
  }

  drop() {
    this.#work?.drop();
    this.#work = null;
    this.area.hidden = true;
  }
}
