"use strict";
// The chosen truck or group: how it stands, and its driver's stops. A click on a stop goes to that time.

class TownDetails {
  rows = [];

  constructor(container, film, { choose, goTo }) {
    this.container = container;
    this.film = film;
    this.goTo = goTo;
    this.story = element("p", { className: "story" });
    this.list = element("div", { className: "stops" });
    const close = element("button", { type: "button", onclick: () => choose() }, "Close");
    container.append(element("div", { className: "top" }, this.story, close), this.list);
  }

  highlight(noun, number) {
    const { groups, trucks } = this.film;
    this.choice = [noun, number];
    this.container.hidden = !noun;
    this.next = null;
    this.rows = [];
    const drivers = !noun || this.film.no_plan ? [] : noun === "truck" ? [number] : groups[number].rides.map(({ truck }) => truck);
    this.list.replaceChildren(...drivers.map((truck) => {
      const { title, start, ready, stops } = trucks[truck];
      const rows = [{ title: "Start", ends: ready, facts: start }, ...stops].map((stop) => this.row(stop));
      return element("div", { style: `--own: ${colourOfTruck(truck)}` }, noun === "group" ? element("h2", {}, `The stops of ${title}`) : "", element("ol", {}, ...rows));
    }));
    this.list.scrollTop = 0;
    this.reveal(this.rows.findLast(([, row]) => row.classList.contains("chosen"))?.[1]);
  }

  row(stop) {
    const facts = Object.entries(stop.facts).map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value)));
    const button = element("button", { type: "button", onclick: () => this.goTo(stop.ends) }, stop.title);
    const row = element("li", { className: String([stop.noun, stop.number]) === String(this.choice) ? "chosen" : "" }, button, element("dl", {}, ...facts));
    this.rows.push([stop, row]);
    return row;
  }

  show(turn) {
    const { film } = this, [noun, number] = this.choice ?? [];
    if (!noun) return;
    this.story.textContent = noun === "group" ? groupStory(film, film.groups[number]) : truckStory(film, film.trucks[number], turn);
    const next = noun === "truck" && this.rows.find(([stop]) => stop.ends >= turn)?.[1];
    if (next === this.next) return;
    for (const [, row] of this.rows) if (noun === "truck") row.classList.toggle("chosen", row === next);
    this.reveal((this.next = next));
  }

  // Scrolls the list alone, so that playing never moves the page.
  reveal(row) {
    if (!row) return;
    const own = row.getBoundingClientRect(), list = this.list.getBoundingClientRect();
    if (own.top < list.top || own.bottom > list.bottom) this.list.scrollTop += own.top - list.top;
  }
}
