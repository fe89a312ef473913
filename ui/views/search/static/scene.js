"use strict";
// Puts a state of the search on a Stage, by moving the actors of a still film. On a map it also shades the cells searched.

class SearchScene {
  constructor(container, { film, poses, is_a_map }) {
    this.poses = poses;
    this.stage = new Stage(container);
    this.stage.draw({ ...film, actors: film.actors.map((actor) => ({ ...actor })) });
    const shade = (name) => svgElement("path", { class: name, transform: `scale(1 ${film.cell_aspect})` });
    this.shades = is_a_map ? { expanded: shade("expanded"), open: shade("open") } : {};
    this.stage.trail.before(...Object.values(this.shades));
  }

  show({ path, groups }) {
    if (!path.length) return;
    const [cells, , outlined, loads] = this.poses[path.at(-1).state], cellOf = (node) => this.poses[node.state][0].at(-1);
    const turn = path.slice(1).filter((node) => this.poses[node.state][1]).length;
    this.stage.film.actors.forEach((actor, number) => {
      if (actor.shape === "crew") actor.cells = path.map(cellOf);
      else Object.assign(actor, { cells: [cells[number] ?? actor.cells[0]], last: cells[number] ? null : -1, boardings: Array(loads[number] ?? 0).fill(0) });
    });
    for (const [name, shade] of Object.entries(this.shades)) shade.setAttribute("d", squares(groups[name].map(cellOf)));
    this.stage.show(this.shades.open ? path.length : turn);
    this.stage.mark("moved", outlined);
  }
}
