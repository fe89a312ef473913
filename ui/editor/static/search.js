// A dialog that steps through A*'s search of the draft, with one built-in heuristic or two side by side.

import { ask, byId, notify } from "./page.js";
import { WorkStatus } from "./work_status.js";

export class SearchDialog {
  #heuristics = null; // by kind
  #request = null;
  #shown = null; // the request that the viewer holds, as text

  constructor() {
    const dialog = byId("search");
    this.choices = [byId("heuristic"), byId("second-heuristic")];
    this.status = new WorkStatus(byId("search-working"), byId("search-progress"), byId("cancel-search"));
    this.viewer = new SearchViewer(byId("search-viewer"));
    for (const choice of this.choices) choice.onchange = () => this.#record();
    byId("close-search").onclick = () => dialog.close();
    dialog.onclose = () => {
      this.status.drop();
      this.viewer.player.pause();
    };
    // Every key is the dialog's, whatever has the focus: none may change the map behind it.
    addEventListener("keydown", (event) => {
      if (!dialog.open) return;
      event.stopImmediatePropagation();
      if (!byId("search-viewer").hidden) this.viewer.onKey(event);
    }, { capture: true });
  }

  async open(request) {
    this.#heuristics ??= await ask("heuristics");
    if (request.draft.kind !== this.#request?.draft.kind) {
      const options = () => this.#heuristics[request.draft.kind].map((name) => new Option(name));
      this.choices[0].replaceChildren(...options());
      this.choices[1].replaceChildren(new Option("no other", ""), ...options());
    }
    this.#request = request;
    byId("search").showModal();
    byId("search").focus(); // and not a choice, which would keep the arrow keys
    await this.#record();
  }

  async #record() {
    const request = { ...this.#request, heuristics: this.choices.map(({ value }) => value).filter(Boolean) };
    const wanted = JSON.stringify(request);
    if (wanted === this.#shown) return;
    this.#shown = null;
    this.viewer.player.pause();
    byId("search-viewer").hidden = true;
    notify("search-notice", "");
    const { answers, error, isDropped, isCancelled } = await this.status.follow(request);
    if (isDropped) return;
    if (error) return notify("search-notice", error.message);
    byId("search-viewer").hidden = false;
    this.viewer.load(answers[0].search);
    if (!isCancelled) this.#shown = wanted;
  }
}
