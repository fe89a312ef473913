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

  get isBusy() {
    return this.#work !== null;
  }

  // Gives the answers, and the error if one cut them short. Work `isDropped` if the page has moved on from it.
  async follow(request) {
    const work = new Work(request, (words) => work === this.#work && (this.progress.textContent = words));
    this.#work = work;
    this.progress.textContent = "";
    this.area.hidden = false;
    await work.ended;
    const { answers, error, isCancelled } = work, isDropped = work !== this.#work;
    if (!isDropped) this.drop();
    return { answers, error, isCancelled, isDropped };
  }

  cancel() {
    this.#work?.cancel();
  }

  drop() {
    this.cancel();
    this.#work = null;
    this.area.hidden = true;
  }
}
