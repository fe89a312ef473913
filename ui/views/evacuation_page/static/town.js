"use strict";
// The evacuation's stage: it keeps the map, the timeline and the chosen truck or group on the player's turn.

class TownStage {
  choice = [];
  turn = 0;

  constructor(container) {
    this.container = container;
  }

  draw(film) {
    this.film = film;
    const choose = (noun, number) => this.choose(noun, number);
    const goTo = (turn) => player.stepTo(Math.max(0, film.turns.findLastIndex((its) => its <= turn)));
    this.timeline = new TownTimeline(document.getElementById("timeline"), film, { choose, goTo });
    this.details = new TownDetails(document.getElementById("details"), film, { choose, goTo });
    this.listThoseLeft(choose);
    if (film.ground) this.drawMap(choose);
    else this.container.append(element("p", {}, "There is no map: these roads have no coordinates, and laying them out would take too long."));
    document.body.classList.toggle("mapless", !film.ground);
  }

  listThoseLeft(choose) {
    const { groups, no_plan } = this.film, left = document.getElementById("left-behind");
    const item = (group, number) =>
      element("li", {}, element("button", { type: "button", onclick: () => choose("group", number) }, group.title), `, ${headCount(group)}: ${group.reason}.`);
    left.firstChild.textContent = no_plan ? "Cannot be saved" : "Left behind";
    left.lastElementChild.append(...groups.flatMap((group, number) => (group.reason ? item(group, number) : [])));
    left.hidden = !left.lastElementChild.children.length;
  }

  drawMap(choose) {
    const { size, close_up } = this.film.ground, terrain = new TownTerrain(this.film), marks = new TownMarks(this.film, choose);
    const svg = svgElement("svg", { "aria-hidden": "true" }, terrain.layer, marks.wayLayer, terrain.roadLayer, marks.layer);
    this.container.classList.add("stage", "town");
    this.container.append(svg, terrain.scaleBar);
    this.container.after(terrain.key());
    const zoom = new Zoom(svg, { onChange: ({ scale, factor }) => [terrain, marks].forEach((part) => part.rescale(scale, factor)) });
    zoom.fit([0, 0, 1.08 * size[0], size[1]]); // a truck is drawn to the right of its spot
    this.terrain = terrain;
    this.marks = marks;
    this.zoom = zoom;
    if (close_up) zoom.buttons.at(-1).after(element("button", { type: "button", title: "Zoom to the groups", onclick: () => this.closeIn(close_up) }, "Groups"));
  }

  closeIn([x, y, width, height]) {
    this.zoom.closeIn([x + width / 2, y + height / 2], [width, height]);
  }

  choose(...choice) {
    this.choice = String(choice) === String(this.choice) ? [] : choice;
    for (const part of [this.details, this.marks, this.timeline]) part?.highlight(...this.choice);
    this.zoom?.follow(this.choice[0] === "group" ? this.marks.spotOf(choice[1]) : null);
    this.tell();
  }

  tell() {
    const { film, turn } = this, [noun, number] = this.choice;
    this.details.show(turn);
    if (noun === "truck") this.zoom?.follow(spotOnTrack(film.ground.tracks[number], turn));
  }

  show(frame, glideSeconds = 0) {
    const from = this.turn, turn = (this.turn = this.film.turns[frame]), began = performance.now();
    for (const part of [this.timeline, this.terrain, this.marks]) part?.show(turn);
    this.tell();
    // A CSS transition would cut the corners, so trucks are moved along their roads here.
    const glides = glideSeconds > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const move = () => {
      const share = glides ? Math.min(1, (performance.now() - began) / 1000 / glideSeconds) : 1;
      this.marks?.drive(from + share * (turn - from));
      if (share < 1) this.moving = requestAnimationFrame(move);
    };
    cancelAnimationFrame(this.moving);
    move();
  }
}
