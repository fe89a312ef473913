"use strict";
// A row for each truck and each group along one time axis. A click on a row's bar goes to that time.

const MOST_TRUCKS_UNFOLDED = 12;

class TownTimeline {
  constructor(container, film, { choose, goTo }) {
    this.film = film;
    this.choose = choose;
    this.goTo = goTo;
    this.last = Math.max(1, film.turns.at(-1));
    const due = ({ rides, deadline, reason }) => (reason ? -1 : (rides[0]?.pickup ?? deadline ?? this.last));
    this.rows = {
      truck: film.trucks.map((truck, number) => this.row("truck", number, truck, number, this.truckBar(truck))),
      group: film.groups.map((group, number) => this.row("group", number, group, truckOf(group, Infinity), this.groupBar(group))),
    };
    film.trucks.forEach(({ stranded }, number) => stranded && (this.rows.truck[number].dataset.state = "left"));
    this.intakes = film.shelters.map((_, number) => intakeOf(film, number));
    this.shelterRows = film.no_plan ? [] : film.shelters.map((shelter, number) => this.shelterRow(shelter, number));
    this.tally = element("p", { className: "tally" });
    const part = (words, key, open, rows) => element("details", { open }, element("summary", {}, words, element("span", {}, key)), ...rows);
    const inOrder = [...film.groups.keys()].sort((one, two) => due(film.groups[one]) - due(film.groups[two]));
    const has = (noun) => film.trucks.some(({ stops }) => stops.some((stop) => stop.noun === noun));
    const rare = [film.trucks.some(({ ready }) => ready) && "▸ ready  ", has("halt") && "‖ halt  ", has("breakdown") && "✕ breakdown  "].filter(Boolean).join("");
    this.cursor = element("div", { className: "cursor" });
    this.axis = element("div", { className: "lane axis" }, element("span"), this.bar(this.ticks()), element("span"));
    this.list = element("div", { className: "lanes" }, this.axis, element("div", { className: "under-cursor" },
      film.no_plan ? "" : part("Trucks", `${rare}● pickup  □ shelter  ▄ load`, film.trucks.length <= MOST_TRUCKS_UNFOLDED, this.rows.truck),
      this.shelterRows.length ? part("Shelters", "▄ room taken", film.shelters.length <= MOST_TRUCKS_UNFOLDED, this.shelterRows) : "",
      part("Groups", film.no_plan ? "● earliest pickup  ┃ deadline" : "● pickup  ━ ride  ┃ deadline  › later", true, inOrder.map((at) => this.rows.group[at])),
      element("div", { className: "lane overlay" }, element("span"), element("div", {}, this.cursor))));
    container.replaceChildren(this.tally, this.list);
  }

  share(turn) {
    return `${(100 * clamped(turn, 0, this.last)) / this.last}%`;
  }

  sign(className, turn, title) {
    const made = element("i", { className, title: `${title} at ${clockOf(this.film, Math.max(turn, 0))}`, style: `left: ${this.share(turn)}` });
    made.dataset.turn = turn;
    return made;
  }

  span(className, from, to, style = "") {
    return element("b", { className, style: `left: ${this.share(from)}; width: ${this.share(Math.min(to, this.last) - from)}; ${style}` });
  }

  ticks() {
    const minutes = [1, 2, 5, 10, 15, 30, 60, 120].find((step) => 60 * step * 5 >= this.last * this.film.turn_seconds);
    const step = Math.ceil(minutes ? (60 * minutes) / this.film.turn_seconds : this.last / 3);
    const first = (step - (Math.floor(this.film.clock / this.film.turn_seconds) % step)) % step; // at a round time of day
    return Array.from({ length: Math.floor((this.last - first) / step) + 1 }, (_, at) =>
      element("time", { style: `left: ${this.share(first + at * step)}` }, clockOf(this.film, first + at * step).split(" ")[0]));
  }

  truckBar({ stops, seats, wheelchairs, ready }) {
    const most = Math.max(1, seats + wheelchairs, ...stops.map((stop) => stop.load));
    const loads = stops.slice(1).map((stop, at) => this.span("load", stops[at].ends, stop.ends, `height: ${(90 * stops[at].load) / most}%`));
    const signs = stops.map((stop) => this.sign({ group: "pickup", shelter: "unloading" }[stop.noun] ?? stop.noun, stop.ends, stop.title));
    if (ready && ready <= this.last) signs.push(this.sign("ready", ready, "ready"));
    return [this.span("wait", ready, stops.at(-1)?.ends ?? ready), ...loads, ...signs];
  }

  shelterRow({ title, name, capacity }, number) {
    const intake = this.intakes[number], most = capacity ?? intake.at(-1)?.received;
    const steps = intake.map(({ ends, received }, at) => this.span("load", ends, intake[at + 1]?.ends ?? this.last, `height: ${(90 * received) / most}%`));
    return element("div", { className: "lane intake" }, element("span", { title }, name ? `${number} ${name}` : title), this.bar(steps), element("output", { ariaLive: "off" }));
  }

  groupBar({ rides, earliest, deadline }) {
    const parts = [this.span("wait", 0, rides.at(-1)?.pickup ?? deadline ?? this.last)];
    if (deadline !== null) parts.push(this.sign(deadline > this.last ? "later" : "deadline", deadline, "deadline"));
    if (earliest) parts.push(this.sign("pickup", earliest, "earliest pickup"));
    for (const { truck, pickup, ends, end } of rides) {
      const own = [this.span("ride", pickup, ends), this.sign("pickup", pickup, "pickup"), ...(end === "shelter" ? [] : [this.sign(end, ends, end)])];
      for (const part of own) part.style.color = colourOfTruck(truck);
      parts.push(...own);
    }
    return parts;
  }

  bar(parts) {
    const bar = element("div", { className: "bar" }, ...parts);
    bar.onclick = ({ target, clientX }) => {
      const { left, width } = bar.getBoundingClientRect();
      this.goTo(Number(target.dataset.turn ?? Math.round((this.last * (clientX - left)) / width)));
    };
    return bar;
  }

  row(noun, number, { title, name }, truck, parts) {
    const button = element("button", { type: "button", title, ariaLabel: title, ariaPressed: false }, name ? `${number} ${name}` : title);
    button.onclick = () => this.choose(noun, number);
    return element("div", { className: `lane ${noun}`, style: `--own: ${colourOfTruck(truck)}` }, button, this.bar(parts), element("output", { ariaLive: "off" }));
  }

  show(turn) {
    const { groups, trucks, no_plan } = this.film, people = { waiting: 0, aboard: 0, safe: 0, left: 0 };
    const words = { waiting: "waiting", aboard: "aboard", safe: "sheltered", left: no_plan ? "cannot be saved" : "left behind" };
    const say = ({ lastChild }, text) => lastChild.value !== text && (lastChild.value = text);
    this.cursor.style.left = this.share(turn);
    trucks.forEach((truck, number) => {
      const { load, trouble } = truckState(truck, turn);
      say(this.rows.truck[number], truck.stranded ? "stranded" : trouble || (turn < truck.ready ? "not ready" : `${load} aboard`));
    });
    this.shelterRows.forEach((row, number) => {
      const { capacity, usable } = this.film.shelters[number], received = this.intakes[number].findLast(({ ends }) => ends <= turn)?.received ?? 0;
      say(row, !usable ? "unusable" : capacity === null ? `${received} in` : `${received}/${capacity} ${received === capacity ? "full" : "in"}`);
    });
    groups.forEach((group, number) => {
      const row = this.rows.group[number], state = groupState(group, turn);
      if (row.dataset.state !== state) row.dataset.state = state;
      people[state] += group.people;
      say(row, `${group.people} ${state === "left" && no_plan ? "cut off" : words[state]}`);
    });
    const counts = Object.keys(people).filter((state) => people[state] || (state !== "left" && !no_plan));
    this.tally.replaceChildren(element("time", {}, clockOf(this.film, turn)),
      ...counts.map((state) => element("span", { className: state }, element("strong", {}, people[state]), ` ${words[state]}`)));
  }

  highlight(chosenNoun, number) {
    for (const [noun, rows] of Object.entries(this.rows)) rows.forEach((row, at) => (row.firstChild.ariaPressed = noun === chosenNoun && at === number));
    if (!chosenNoun) return;
    this.rows[chosenNoun][number].parentElement.open = true;
    const row = this.rows[chosenNoun][number].getBoundingClientRect(), list = this.list.getBoundingClientRect();
    if (row.top < list.top + row.height || row.bottom > list.bottom) this.list.scrollTop += row.top - list.top - list.height / 2;
  }
}
