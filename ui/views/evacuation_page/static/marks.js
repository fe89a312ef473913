"use strict";
// Groups, shelters and trucks on the map. Each keeps its size on the screen at any zoom.

const ROOM_FOR_A_NUMBER = 19, ROOM_FOR_A_DOT = 6, MOST_FULL_SIZED_TRUCKS = 8, ZOOM_FOR_LOADS = 3;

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
  turn = 0;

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
      mark("group", groupStory(film, group), "", svgElement("circle", { r: 9 }),
        ...(group.reason ? [svgElement("path", { d: "M0-8l6-5 7 7-5 6 5 6-7 7-6-5-6 5-7-7 5-6-5-6 7-7z" })] : []),
        text(number, number > 99 ? { style: "font-size: 8px" } : {})));
    this.flags = film.trucks.map(() => text("", { x: -12, y: -19, class: "flag" }));
    this.loads = film.trucks.map(() => text("", { x: 25, y: -1, class: "load" }));
    this.trucks = film.trucks.map((truck, number) =>
      mark(truck.stranded ? "lorry stranded" : "lorry", truck.title + (truck.stranded ? ": stranded" : ""), truck.stranded ? "var(--fault)" : colourOfTruck(number),
        this.flags[number],
        svgElement("g", { class: "body" }, svgElement("path", { d: "M0-10h42V8h-6a4 4 0 0 1-8 0H0z" }), svgElement("rect", { x: 10, y: -8, width: 30, height: 14 }), this.loads[number]),
        svgElement("path", { d: "M-12 8V-3l5-7h17V8H3a4 4 0 0 1-8 0z" }), text(number, { y: -1 })));
    this.ways = ground.tracks.map((_, truck) => line("way", truck));
    this.ways.forEach((way, truck) => way.setAttribute("points", trackBetween(ground.tracks[truck], 0, Infinity)));
    this.legs = ground.tracks.map((_, truck) => line("leg", truck));
    this.groups.forEach((node, number) => (node.onclick = () => choose("group", number)));
    this.trucks.forEach((node, number) => (node.onclick = () => choose("truck", number)));
    const inwards = (x) => ({ y: 21, style: `translate: ${50 - (100 * x) / ground.size[0]}%` }); // so that no edge cuts a name
    const labels = ground.labels.map(([x, y, words, kind]) =>
      pinAt(kind === "arrow" ? svgElement("g", {}, svgElement("path", { class: kind, d: "M6 0l-11 5v-10z", transform: `rotate(${words})` }))
        : svgElement("g", { class: kind }, svgElement("circle", { r: 3 }), text(words, kind === "place" ? inwards(x) : {})), x, y));
    const many = film.trucks.length > MOST_FULL_SIZED_TRUCKS ? "many-trucks" : "";
    this.wayLayer = svgElement("g", { class: many }, ...this.ways);
    this.layer = svgElement("g", { class: many },
      ...this.legs, ...labels, ...this.groups, ...this.groups.filter((_, at) => film.groups[at].reason), ...this.shelters, ...this.trucks);
  }

  // A group whose ride ended at no shelter is where that truck stopped.
  spotOf(number) {
    const { groups, ground } = this.film, ride = groups[number].rides.findLast(({ ends, end }) => end !== "shelter" && ends <= this.turn);
    return ride ? spotOnTrack(ground.tracks[ride.truck], ride.ends) : ground.groups[number];
  }

  // Groups on one spot stand in a block. Where a block has no room, its groups are dots, until the map is zoomed in.
  placeGroups() {
    const { groups, ground } = this.film, spots = [...ground.shelters.map(([x, y]) => [x, y]), ...groups.map((_, number) => this.spotOf(number))];
    if (this.placed === (this.placed = String([this.scale, spots]))) return;
    const nodes = [...this.shelters, ...this.groups], bySpot = {};
    spots.forEach((spot, at) => (bySpot[String(spot)] ??= []).push(at));
    const blocks = Object.values(bySpot);
    const boxes = blocks.map(({ 0: first, length }) => {
      const across = length <= 3 ? length : Math.ceil(Math.sqrt(length)), down = Math.ceil(length / across), [x, y] = spots[first];
      return { across, down, x: (x * this.scale) / ROOM_FOR_A_NUMBER, y: (y * this.scale) / ROOM_FOR_A_NUMBER + (down - 1) / 2 };
    });
    // Rims may touch, as long as the numbers are clear.
    const overlap = (one, two) => one !== two && 2 * Math.abs(one.x - two.x) + 0.4 < one.across + two.across && 2 * Math.abs(one.y - two.y) + 0.6 < one.down + two.down;
    blocks.forEach((block, number) => {
      const box = boxes[number], isCrowded = block[0] >= this.shelters.length && boxes.some((other) => overlap(box, other));
      const apart = isCrowded ? ROOM_FOR_A_DOT : ROOM_FOR_A_NUMBER;
      block.forEach((at, rank) => {
        pinAt(nodes[at], ...spots[at], [apart * ((rank % box.across) - (box.across - 1) / 2), apart * Math.floor(rank / box.across)]);
        nodes[at].classList.toggle("crowded", isCrowded);
      });
    });
  }

  rescale(pixelsInUnit, zoomFactor) {
    this.scale = pixelsInUnit;
    this.layer.classList.toggle("far", zoomFactor < ZOOM_FOR_LOADS);
    this.layer.style.setProperty("--pixel", 1 / pixelsInUnit);
    this.placeGroups();
  }

  show(turn) {
    const { groups, trucks } = this.film;
    this.turn = turn;
    this.groups.forEach((node, number) => {
      node.dataset.state = groupState(groups[number], turn);
      node.style.color = node.dataset.state === "left" ? "var(--fault)" : colourOfTruck(truckOf(groups[number], turn));
    });
    this.placeGroups();
    this.states = trucks.map((truck) => truckState(truck, turn));
    this.states.forEach(({ load, trouble }, number) => {
      this.loads[number].textContent = trouble ? "✕" : load;
      this.flags[number].textContent = trucks[number].stranded ? "stranded" : trouble || "";
    });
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
    const { groups } = this.film, trucksOf = ({ rides }) => rides.map(({ truck }) => truck);
    const chosen = noun === "group" ? trucksOf(groups[number]) : noun ? [number] : [];
    for (const layer of [this.layer, this.wayLayer]) layer.classList.toggle("has-choice", chosen.length > 0);
    for (const nodes of [this.ways, this.legs, this.trucks]) nodes.forEach((node, at) => node.classList.toggle("chosen", chosen.includes(at)));
    this.groups.forEach((node, at) => {
      node.classList.toggle("chosen", noun === "group" && at === number);
      node.classList.toggle("aside", chosen.length > 0 && !trucksOf(groups[at]).some((truck) => chosen.includes(truck)));
    });
    if (noun === "group") this.layer.append(this.groups[number]);
  }
}
