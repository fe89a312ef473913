"use strict";
// Plays a film on a stage, which is anything with draw(film) and show(frame, glideSeconds):
// play, pause, step and scrub, with a caption and the film's meters.

function amountOn(frame, { rates, until }) {
  const end = Math.min(frame, until) + 1;
  return rates.reduce((sum, [from, rate], at) => sum + rate * Math.max(0, Math.min(end, rates[at + 1]?.[0] ?? end) - from), 0);
}

class Player {
  constructor(stage, controls, meters) {
    Object.assign(this, { stage, controls, meters, frame: 0, timer: null });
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
    controls.classList.add("controls");
    controls.append(element("div", { className: "row" }, this.back, this.toggle, this.forward, this.scrubber, this.position, this.speed), this.caption);
  }

  load(film) {
    this.film = film = { meters: [], meters_title: "", ...film };
    this.last = film.captions.length - 1;
    this.scrubber.max = this.last;
    this.toggle.disabled = this.last === 0;
    const max = Math.max(1, ...film.meters.map((meter) => amountOn(meter.until, meter)));
    const rows = film.meters.map((meter) =>
      element("div", { className: "meter" }, element("span", {}, meter.label), element("progress", { max, ariaLabel: meter.label }),
        element("span", { className: "amount" }), element("span")));
    this.meters.replaceChildren(element("h2", {}, film.meters_title), ...rows);
    this.meters.hidden = rows.length === 0;
    this.controls.hidden = false;
    this.stage.draw(film);
    this.pause();
    this.show(film.opens_at_end ? this.last : 0, 0);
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
    this.meters.querySelectorAll(".meter").forEach((row, number) => {
      const { ends_on, ending } = film.meters[number], [, bar, amount, state] = row.children;
      bar.value = amountOn(frame, film.meters[number]);
      amount.textContent = bar.value.toFixed(2);
      state.textContent = row.classList.toggle("ended", frame >= ends_on) ? ending : "waiting";
    });
  }
}
