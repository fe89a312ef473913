"use strict";
// What stands beside a film: who is left behind, the goal, the trucks, the key, the meters and the rules.

function amountOn(frame, { rates, until }) {
  const end = Math.min(frame, until) + 1;
  return rates.reduce((sum, [from, rate], at) => sum + rate * Math.max(0, Math.min(end, rates[at + 1]?.[0] ?? end) - from), 0);
}

class FilmNotes {
  constructor(container, film, stage) {
    this.film = film;
    this.stage = stage;
    this.followers = [];
    const parts = [
      ["Left behind", this.leftBehind()], ["Goal", this.goal()], ["Follow a truck", this.trucks()],
      ["Key", filmLegend(film)], [film.meters_title, this.meters()], ["Rules", this.rules()],
    ].filter(([, body]) => body);
    container.replaceChildren(...parts.map(([title, body]) => element("div", { className: "film-note" }, element("h2", {}, title), body)));
    container.hidden = parts.length === 0;
  }

  follower(actor, properties, ...children) {
    const button = element("button", { type: "button", ariaPressed: false, ...properties }, ...children);
    button.onclick = () => {
      this.stage.follow(this.stage.followed === actor ? null : actor);
      for (const other of this.followers) other.ariaPressed = other === button && this.stage.followed !== null;
    };
    this.followers.push(button);
    return button;
  }

  leftBehind() {
    const items = (this.film.actors ?? []).filter((actor) => actor.is_left_behind).map((actor) =>
      element("li", {}, this.follower(actor, { title: "Show on the map" }, `Person ${actor.label}`), ` ${actor.why_left}`));
    return items.length ? element("ul", { className: "those-left few-rows" }, ...items) : null;
  }

  goal() {
    if (!this.film.goal?.length) return null;
    const rows = this.film.goal.map((row) => element("tr", {}, ...row.map((label) => element("td", {}, label))));
    this.board = element("table", { className: "goal-board" }, ...rows);
    for (const cell of this.board.querySelectorAll("td:not(:empty)")) cell.style.setProperty("--own", truckColour(Number(cell.textContent)));
    this.placed = element("span");
    return element("div", { className: "row" }, this.board, this.placed);
  }

  trucks() {
    if (!this.film.has_paths) return null;
    const sample = (number) => svgElement("svg", { class: "truck-path", "aria-hidden": "true" }, truckLine(number, { class: "driven", points: "2,5 40,5" }));
    const buttons = this.film.actors.filter(({ shape }) => shape === "truck").map((truck) =>
      this.follower(truck, { ariaLabel: `Follow truck ${truck.label}` }, truck.label, sample(Number(truck.label))));
    return buttons.length ? element("div", { className: "row truck-key few-rows" }, ...buttons) : null;
  }

  meters() {
    const { meters } = this.film, max = Math.max(1, ...meters.map((meter) => amountOn(meter.until, meter)));
    this.meterRows = meters.map(({ label }) =>
      element("div", { className: "meter" }, element("span", {}, label), element("progress", { max, ariaLabel: label }),
        element("span", { className: "amount" }), element("span")));
    return meters.length ? element("div", { className: "few-rows" }, ...this.meterRows) : null;
  }

  rules() {
    const items = (this.film.rules ?? []).map((rule) => element("li", {}, rule));
    return items.length ? element("ul", { className: "film-rules" }, ...items) : null;
  }

  show(frame) {
    this.meterRows.forEach((row, number) => {
      const meter = this.film.meters[number], [, bar, amount, state] = row.children;
      bar.value = amountOn(frame, meter);
      amount.textContent = bar.value.toFixed(2);
      state.textContent = row.classList.toggle("ended", frame >= meter.ends_on) ? meter.ending : "waiting";
    });
    if (!this.board) return;
    const labelAt = new Map(this.film.actors.map(({ label, cells }) => [String(cells[frame]), label]));
    const placed = this.film.goal.flatMap((labels, row) => labels.filter((label, column) =>
      this.board.rows[row].cells[column].classList.toggle("placed", labelAt.get(String([row, column])) === label)));
    this.placed.textContent = `In place: ${placed.length} of ${this.film.actors.length}`;
  }
}
