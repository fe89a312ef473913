"use strict";
// What lies under the trucks: the fire, the roads as they close, and the map's key and scale.

class TownTerrain {
  constructor(film) {
    const { roads, fronts } = film.ground;
    this.film = film;
    this.roads = roads.map(([closes, isDriven, d]) => [closes, svgElement("path", { class: isDriven ? "road driven" : "road", d })]);
    this.fire = svgElement("path", { class: "fire" });
    this.coming = svgElement("path", { class: "fire coming", d: fronts.at(-1)?.[1] ?? "" });
    this.layer = svgElement("g", {}, this.coming, this.fire);
    this.roadLayer = svgElement("g", {}, ...this.roads.map(([, path]) => path));
    this.fireAge = element("span");
    this.scaleBar = element("span", { className: "scale-bar", hidden: !film.ground.metres });
  }

  key() {
    const { ground, groups, no_plan } = this.film, closes = ground.roads.some(([turn]) => turn !== null);
    const entry = (look, words) => element("span", {}, element("i", { className: look }), words);
    const entries = [
      entry("group", "waiting"),
      !no_plan && entry("fetched", "fetched"),
      groups.some((group) => group.reason) && entry("left", no_plan ? "cannot be saved" : "left behind"),
      entry("shelter", "shelter"),
      ground.shelters.some(([, , , usable]) => !usable) && entry("shelter unusable", "unusable shelter"),
      closes && entry("closing", `closes within ${figure((ground.amber_turns * this.film.turn_seconds) / 60, 1)} min`),
      closes && entry("closed", "closed"),
      ground.fronts.length && entry("burnt", this.fireAge),
      ground.fronts.length && entry("coming", `by ${clockOf(this.film, ground.fronts.at(-1)[0])}`),
      !ground.metres && element("span", {}, `A schematic, not to scale${ground.labels.length ? "; roads show their minutes" : ""}`),
      !ground.has_all_roads && element("span", {}, "Outer roads are left out"),
    ];
    return element("div", { className: "town-key" }, ...entries.filter(Boolean));
  }

  show(turn) {
    const soon = turn + this.film.ground.amber_turns;
    for (const [closes, path] of this.roads) {
      path.classList.toggle("closed", closes !== null && closes <= turn);
      path.classList.toggle("closing", closes > turn && closes <= soon);
    }
    const front = this.film.ground.fronts.findLast(([from]) => from <= turn);
    if (front === this.front) return;
    this.front = front;
    this.fire.setAttribute("d", front[1]);
    this.fireAge.textContent = `burnt by ${clockOf(this.film, front[0])}`;
  }

  rescale(pixelsInUnit) {
    showScale(this.scaleBar, this.film.ground.metres / pixelsInUnit);
  }
}
