"use strict";
// Plays a film on a stage, which is anything with draw(film) and show(frame, glideSeconds):
// play, pause, step and scrub, with a caption and the film's notes.

const PLAYER_KEYS = "Space plays. ← → step, Page Up and Page Down step by ten, Home and End jump. + − 0 zoom, and Shift with an arrow pans.";

class Player {
  constructor(stage, controls, meters) {
    this.stage = stage;
    this.controls = controls;
    this.meters = meters;
    this.frame = 0;
    this.timer = null;
    const button = (text, ariaLabel, onclick) => element("button", { type: "button", ariaLabel, onclick }, text);
    this.back = button("‹ Back", "Step back", () => this.stepTo(this.frame - 1));
    this.toggle = element("button", { type: "button", className: "play primary", onclick: () => (this.timer ? this.pause() : this.play()) });
    this.forward = button("Next ›", "Step forward", () => this.stepTo(this.frame + 1));
    this.scrubber = element("input", { type: "range", className: "scrubber", ariaLabel: "Position in the plan" });
    this.scrubber.oninput = () => this.stepTo(this.scrubber.valueAsNumber);
    this.position = element("output");
    const speeds = [1, 3, 10, 50].map((rate) => element("option", { value: rate, selected: rate === 3 }, `${rate} a second`));
    this.speed = element("select", { ariaLabel: "Speed" }, ...speeds);
    this.caption = element("p", { className: "caption" });
    this.notice = element("p", { className: "no-plan" });
    this.row = element("div", { className: "row" }, this.back, this.toggle, this.forward, this.scrubber, this.position, this.speed);
    this.toggle.title = PLAYER_KEYS;
    controls.classList.add("controls");
    controls.append(this.notice, this.row, this.caption);
    addEventListener("pointerdown", (event) => (this.clicked = event.target.closest("button, select, summary, input") ?? event.target.closest("label")?.control), true);
    addEventListener("change", ({ target }) => target === this.clicked && target instanceof HTMLSelectElement && target.blur()); // a focused list would keep the keys
    addEventListener("keydown", (event) => this.onKey(event));
  }

  load(film) {
    this.film = film = { meters: [], ...film };
    this.last = film.captions.length - 1;
    this.scrubber.max = this.last;
    const [heading, ...reason] = (film.no_plan ?? "").split("\n");
    this.notice.replaceChildren(element("b", {}, heading), reason.join("\n"));
    this.notice.hidden = !film.no_plan;
    this.row.hidden = this.controls.classList.toggle("still", this.last === 0);
    this.caption.hidden = this.row.hidden && !this.notice.hidden;
    this.controls.hidden = false;
    this.notes = new FilmNotes(this.meters, film, this.stage);
    this.stage.draw(film);
    this.pause();
    this.show(film.opens_at_end ? this.last : 0, 0);
  }

  onKey(event) {
    const { key, target } = event, { frame, last } = this;
    if (key === "Tab") this.clicked = null;
    const leavesList = target.matches("select") && ["ArrowLeft", "ArrowRight"].includes(key); // up and down still choose
    if (!this.film || !this.isOpen || !isOnShow(this.row) || !isShortcut(event, leavesList) || event.shiftKey) return;
    const wanted = { ArrowLeft: frame - 1, ArrowRight: frame + 1, PageUp: frame - 10, PageDown: frame + 10, Home: 0, End: last }[key];
    // A control keeps its own keys. One that the pointer left focused does not, or Space would press it again.
    const takesSpace = target.matches("button, summary, [type=checkbox]") && target !== this.clicked;
    const takesSteps = target.matches("[type=range], [type=radio]") && target !== this.scrubber;
    if (wanted !== undefined && !takesSteps) this.stepTo(clamped(wanted, 0, last));
    else if (key !== " " || takesSpace) return;
    else if (!event.repeat) this.toggle.click();
    event.preventDefault();
  }

  get isOpen() {
    return !this.controls.hidden;
  }

  close() {
    this.pause();
    this.controls.hidden = this.meters.hidden = true;
  }

  play() {
    if (this.frame === this.last) this.show(0, 0);
    this.toggle.textContent = "Pause";
    const seconds = 1 / Number(this.speed.value);
    this.timer = setTimeout(() => {
      this.show(this.frame + 1, 0.8 * seconds);
      if (this.frame < this.last) this.play();
      else this.pause();
    }, 1000 * seconds);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.toggle.textContent = "Play";
  }

  stepTo(frame) {
    if (frame < 0 || frame > this.last) return;
    this.pause();
    this.show(frame, Math.abs(frame - this.frame) === 1 ? 0.2 : 0);
  }

  show(frame, glideSeconds) {
    const { film } = this;
    this.frame = this.scrubber.value = frame;
    this.back.ariaDisabled = frame === 0; // a disabled button would drop the keyboard's focus
    this.forward.ariaDisabled = frame === this.last;
    this.position.value = `${film.frame_name[0].toUpperCase()}${film.frame_name.slice(1)} ${frame} of ${this.last}`;
    this.caption.textContent = film.captions[frame];
    this.stage.show(frame, glideSeconds);
    this.notes.show(frame);
  }
}
