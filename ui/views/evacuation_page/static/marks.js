"use strict";
// Groups, shelters and trucks on the map. Each keeps its size on the screen at any zoom.

const ROOM_FOR_A_NUMBER = 15, MOST_FULL_SIZED_TRUCKS = 8, ZOOM_FOR_LOADS = 3;

function pinAt(node, x, y, shift = [0, 0]) {
  node.style.transform = `translate(${x}px, ${y}px) scale(var(--pixel)) translate(${shift[0]}px, ${shift[1]}px)`;
  return node;
}

function spotOnTrack(track, turn) {
  const at = track.findLastIndex(([time]) => time <= turn), [from, ...here] = track[at];
  if (at + 1 === track.length) return here;
  const [to, ...there] = track[at + 1];
  return here.map((value, axis) => value + ((there[axis] - value) * (turn - from)) / (to - from));
}

const trackBetween = (track, from, to) =>
  [spotOnTrack(track, from), ...track.filter(([time]) => time > from && time <= to).map(([, x, y]) => [x, y])].join(" ");

class TownMarks {
  constructor(film, choose) {
    const { ground } = film, text = (words, attributes) => svgElement("text", attributes, String(words));
    const mark = (name, story, colour, ...shapes) =>
      svgElement("g", { class: name, style: `color: ${colour}` }, svgElement("title", {}, story), svgElement("g", { class: "shape" }, ...shapes));
    const line = (name, truck) => svgElement("polyline", { class: name, style: `color: ${colourOfTruck(truck)}` });
    this.film = film;
    this.shelters = ground.shelters.map(([, , title, usable], number) =>
      mark(usable ? "shelter" : "shelter unusable", usable ? title : `${title}: not usable`, "var(--ink)", svgElement("path", { d: "M-9 9V-4L0-12l9 8V9z" }),
        ...(usable ? [] : [svgElement("path", { d: "M-12 12L12-12" }), text("unusable", { x: -26, y: -20, class: "flag" })]), text(number, { y: 1 })));
    this.groups = film.groups.map((group, number) =>
      mark("group", groupStory(film, group), group.reason ? "var(--fault)" : colourOfTruck(group.truck),
        group.reason ? svgElement("path", { d: "M0-8l6-5 7 7-5 6 5 6-7 7-6-5-6 5-7-7 5-6-5-6 7-7z" }) : svgElement("circle", { r: 9 }),
        text(number, number > 99 ? { style: "font-size: 8px" } : {})));
    this.loads = film.trucks.map(() => text("", { x: 25, y: -1, class: "load" }));
    this.trucks = film.trucks.map((truck, number) =>
      mark(truck.stranded ? "lorry stranded" : "lorry", truck.title + (truck.stranded ? ": stranded" : ""), truck.stranded ? "var(--fault)" : colourOfTruck(number),
        ...(truck.stranded ? [text("stranded", { x: -12, y: -19, class: "flag" })] : []),
        svgElement("g", { class: "body" }, svgElement("path", { d: "M0-10h42V8h-6a4 4 0 0 1-8 0H0z" }), svgElement("rect", { x: 10, y: -8, width: 30, height: 14 }), this.loads[number]),
        svgElement("path", { d: "M-12 8V-3l5-7h17V8H3a4 4 0 0 1-8 0z" }), text(number, { y: -1 })));
    this.ways = ground.tracks.map((_, truck) => line("way", truck));
    this.ways.forEach((way, truck) => way.setAttribute("points", trackBetween(ground.tracks[truck], 0, Infinity)));
    this.legs = ground.tracks.map((_, truck) => line("leg", truck));
    this.groups.forEach((node, number) => (node.onclick = () => choose("group", number)));
    this.trucks.forEach((node, number) => (node.onclick = () => choose("truck", number)));
    const labels = ground.labels.map(([x, y, words, kind]) =>
      pinAt(kind === "arrow" ? svgElement("g", {}, svgElement("path", { class: kind, d: "M6 0l-11 5v-10z", transform: `rotate(${words})` }))
        : svgElement("g", { class: kind }, svgElement("circle", { r: 3 }), text(words, { y: kind === "place" ? 21 : 0 })), x, y));
    this.placeSideBySide([...this.shelters, ...this.groups], [...ground.shelters, ...ground.groups]);
    this.layer = svgElement("g", { class: film.trucks.length > MOST_FULL_SIZED_TRUCKS ? "many-trucks" : "" },
      ...this.ways, ...this.legs, ...labels, ...this.groups, ...this.groups.filter((_, at) => film.groups[at].reason), ...this.shelters, ...this.trucks);
  }

  placeSideBySide(nodes, spots) {
    this.room = new Map();
    spots.forEach(([x, y], number) => {
      const gaps = spots.map((other) => Math.hypot(other[0] - x, other[1] - y)), twins = (list) => list.filter((gap) => !gap).length;
      const across = twins(gaps) <= 3 ? twins(gaps) : Math.ceil(Math.sqrt(twins(gaps))), rank = twins(gaps.slice(0, number));
      pinAt(nodes[number], x, y, [20 * ((rank % across) - (across - 1) / 2), 20 * Math.floor(rank / across)]);
      this.room.set(nodes[number], Math.min(...gaps.filter(Boolean)));
    });
  }

  rescale(pixelsInUnit, zoomFactor) {
    this.layer.classList.toggle("far", zoomFactor < ZOOM_FOR_LOADS);
    this.layer.style.setProperty("--pixel", 1 / pixelsInUnit);
    for (const node of this.groups) node.classList.toggle("crowded", this.room.get(node) * pixelsInUnit < ROOM_FOR_A_NUMBER);
  }

  show(turn) {
    this.groups.forEach((node, number) => (node.dataset.state = groupState(this.film.groups[number], turn)));
    this.states = this.film.trucks.map((truck) => truckState(truck, turn));
    this.states.forEach(({ load }, number) => (this.loads[number].textContent = load));
  }

  // The time may lie between turns. Trucks on one spot are stacked, above the mark that they stop at.
  drive(time) {
    const stacks = new Map();
    this.film.ground.tracks.forEach((track, number) => {
      const spot = spotOnTrack(track, time), below = stacks.get(String(spot)) ?? 0, { leg } = this.states[number];
      stacks.set(String(spot), below + 1);
      pinAt(this.trucks[number], ...spot, [0, -(this.trucks.length > MOST_FULL_SIZED_TRUCKS ? 14 : 20) * (1 + Math.min(below, 5))]);
      this.legs[number].setAttribute("points", leg ? trackBetween(track, time, leg[1]) : "");
    });
  }

  highlight(noun, number) {
    const truck = noun === "group" ? this.film.groups[number].truck : number;
    this.layer.classList.toggle("has-choice", truck !== undefined);
    for (const nodes of [this.ways, this.legs, this.trucks]) nodes.forEach((node, at) => node.classList.toggle("chosen", at === truck));
    this.groups.forEach((node, at) => {
      node.classList.toggle("chosen", noun === "group" && at === number);
      node.classList.toggle("aside", truck !== undefined && this.film.groups[at].truck !== truck);
    });
  }
}
