"use strict";
// Steps through recorded searches side by side. The Player gives the controls, and takes this for its stage.

const SEARCH_KEYS = "Keys: ← → one step, Page Up and Page Down ten, Home, End, and Space to play.";

class SearchViewer {
  constructor(container) {
    const controls = element("div", { className: "card" });
    this.area = element("div", { className: "panels" });
    container.classList.add("search");
    container.append(controls, this.area);
    this.player = new Player(this, controls, element("div"));
    this.player.scrubber.ariaLabel = "Step of the search";
  }

  load(search) {
    const runs = search.runs.map((run) => new SearchRun(run));
    this.panels = runs.map((run) => new SearchPanel(search, run, (step) => this.player.stepTo(step)));
    const caption = search.note ? `${SEARCH_KEYS} ${sentence(search.note)}` : SEARCH_KEYS;
    this.player.load({ frame_name: "step", meters: [], meters_title: "", captions: Array(1 + Math.max(...runs.map((run) => run.last))).fill(caption) });
  }

  draw() {
    this.area.replaceChildren(...this.panels.map((panel) => panel.root));
  }

  show(step) {
    for (const panel of this.panels) panel.show(step);
  }

  onKey(event) {
    const { player } = this, { frame, last } = player;
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
    const step = { ArrowLeft: frame - 1, ArrowRight: frame + 1, PageUp: frame - 10, PageDown: frame + 10, Home: 0, End: last }[event.key];
    if (step !== undefined) player.stepTo(Math.max(0, Math.min(step, last)));
    else if (event.key === " " && !event.target.matches("button")) player.toggle.click();
    else return;
    event.preventDefault();
  }
}
