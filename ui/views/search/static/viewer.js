"use strict";
// Steps through recorded searches side by side. The Player gives the controls, and takes this for its stage.

class SearchViewer {
  constructor(container) {
    const controls = element("div", { className: "card" });
    this.area = element("div", { className: "panels" });
    container.classList.add("search");
    this.lesson = new SearchLesson();
    container.append(element("div", { className: "screenful" }, controls, this.lesson.lead, this.area), this.lesson.root);
    this.player = new Player(this, controls, element("div"));
    controls.append(element("p", { className: "keys-hint" }, PLAYER_KEYS));
    this.player.scrubber.ariaLabel = "Step of the search";
  }

  load(search) {
    const runs = search.runs.map((run) => new SearchRun(run));
    this.panels = runs.map((run) => new SearchPanel(search, run, (step) => this.player.stepTo(step)));
    this.lesson.show(search.lesson);
    const caption = search.note ? sentence(search.note) : "";
    this.player.load({ frame_name: "step", captions: Array(1 + Math.max(...runs.map((run) => run.last))).fill(caption) });
  }

  draw() {
    this.area.replaceChildren(...this.panels.map((panel) => panel.root));
  }

  show(step) {
    for (const panel of this.panels) panel.show(step);
  }

  // For a host that keeps key presses from the rest of its page.
  onKey(event) {
    this.player.onKey(event);
    const views = (this.panels ?? []).flatMap(({ scene, tree }) => [scene.stage.view, tree.view]);
    if (!views.includes(Zoom.latest)) Zoom.latest = views[0];
    Zoom.latest?.onKey(event);
  }
}
