"use strict";
// The stage of a wildfire run's page (ground_pages/wildfire.py).

const MOST_PLACES_NAMED = 20;
const placeShape = () => svgElement("path", { d: "M-30 30V-8L0-36 30-8V30z" });

class FireStage {
  constructor(container) {
    this.container = container;
  }

  draw(film) {
    const map = new GroundMap(this.container, film.ground), overTime = (amounts) => amounts.map((amount, frame) => [film.minutes[frame], amount]);
    this.film = film;
    this.map = map;
    this.front = new FireFront(map.sheet, film);
    if (film.unfought) map.stroke("unfought", "black", film.unfought.path);
    this.ignitions = film.ignitions.map(([, ...cell]) => map.pin("ignition", cell, this.ignitionShape()));
    this.pinPlaces();
    this.team = film.agents.length ? new FireTeam(map, film) : null;
    this.windArrow = element("span", { className: "wind-arrow", ariaHidden: true }, "→");
    this.wind = element("span", { className: "wind" });
    map.bar.prepend(this.windArrow, this.wind);
    const closer = element("button", { type: "button", title: "Zoom to the fire", onclick: () => map.zoomTo(...film.extent) }, "Fire");
    if (film.extent) this.container.querySelector(".zoom-buttons").prepend(closer);
    this.chart = new FrameChart(this.container, {
      title: film.unfought ? "Area burned; dotted if left alone" : "Area burned", unit: { x: "min", y: "ha" }, colour: film.colours.burning,
      points: overTime(film.hectares), compared: overTime(film.unfought_hectares ?? []),
    });
    this.addPanels();
    quickenIfLong(film);
  }

  ignitionShape() {
    const [star] = SHAPES.goal();
    Object.assign(star.style, { fill: this.film.colours.ignition, stroke: "black" });
    return star;
  }

  pinPlaces() {
    const inView = this.film.places.filter(({ cell }) => this.map.contains(cell));
    this.places = inView.map((place) => [place, this.map.pin("place", place.cell, placeShape(), svgElement("title", {}, place.name),
      inView.length <= MOST_PLACES_NAMED ? svgElement("text", { y: -66 }, place.name) : "")]);
  }

  addPanels() {
    const { film: { events, places }, team } = this;
    this.events = jumpList("events", events.map(([frame, minute, words]) => [frame, minute.toFixed(1), words]));
    addPanel("Events, by minute", this.events);
    this.addKey();
    team?.addPanel();
    const rows = places.map(({ name, frame, arrival }) => [frame, arrival?.toFixed(1) ?? "not reached", name]);
    if (rows.length) addPanel("The minute at which the fire arrives", jumpList("places", rows));
  }

  addKey() {
    const { front, film: { ground, colours, bands, unfought, has_bare } } = this, share = 100 / bands.colours.length;
    const stripes = bands.colours.map((colour, at) => `${colour} ${at * share}% ${(at + 1) * share}%`);
    const arrival = colourScale("Fire arrives, minute", `linear-gradient(to right, ${stripes})`, bands.minutes.map((minute) => figure(minute)));
    const flames = keyList([
      [swatch(colours.burning), "burning"], [swatch(colours.just_out), "just out"],
      [swatch(colours.burned_out), `burned out, in bands of ${figure(bands.minutes[1])} min`],
    ]);
    const choice = checkbox("Colour by the minute of arrival", false, (isOn) => {
      flames.hidden = front.byArrival = isOn;
      arrival.hidden = !isOn;
      front.show(front.frame);
    });
    addPanel("Key", choice, arrival, flames, keyList([
      [keySymbol(this.ignitionShape()), "ignition"], ...(this.team?.keyEntries ?? []),
      this.places.length > 0 && [keySymbol(svgElement("g", { class: "place" }, placeShape())), "place"],
      unfought && [keyStroke("unfought", "black"), unfought.label],
      has_bare && [swatch(colours.bare), "no fuel"], ...groundEntries(ground, "water or blocked"),
    ]), heightKey(ground));
  }

  // Only the list moves, as scrollIntoView would move the page too.
  scrollToLatestEvent() {
    const { events } = this, latest = [...events.children].findLast((item) => !item.matches(".to-come"));
    if (!latest || events.matches(":hover, :focus-within")) return;
    events.scrollTop += latest.getBoundingClientRect().bottom - events.getBoundingClientRect().bottom + 30;
  }

  show(frame) {
    const { film } = this, [, words, downwind] = film.winds.findLast(([from]) => from <= frame);
    for (const part of [this.front, this.team, this.chart]) part?.show(frame);
    this.ignitions.forEach((pin, at) => (pin.style.display = film.ignitions[at][0] <= frame ? "" : "none"));
    for (const [place, pin] of this.places) pin.classList.toggle("reached", frame >= (place.frame ?? Infinity));
    film.events.forEach(([from], at) => this.events.children[at].classList.toggle("to-come", from > frame));
    this.scrollToLatestEvent();
    this.wind.textContent = words;
    this.windArrow.hidden = !downwind;
    if (downwind) this.windArrow.style.rotate = `${Math.atan2(downwind[0], downwind[1])}rad`;
  }
}
