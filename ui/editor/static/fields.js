// A field that shows one value of the draft, and changes it.

import { announce, byId, hold, noticeBeside, numberIn } from "./page.js";

export class Field {
  // `read()` gives the value, or null for none, and `write(value)` makes the change and gives any remark on it, or throws.
  // `subject()` names what the value belongs to: what was typed for one subject is not kept for the next.
  constructor(id, { read, write, subject }) {
    this.input = byId(id);
    this.read = read;
    this.write = write;
    this.subject = subject;
    this.input.addEventListener("change", () => this.commit());
    if (this.input.type !== "number") return;
    this.input.addEventListener("blur", () => this.input.validity.badInput && this.commit()); // which fires no change in an empty field
    this.input.addEventListener("keydown", ({ key }) => key === "Escape" && this.reset());
    // The browser's own undo, from a menu or another field, would bring back a text that the draft does not hold.
    this.input.addEventListener("input", ({ inputType }) => inputType?.startsWith("history") && this.reset());
  }

  commit() {
    const { input } = this, isTick = input.type === "checkbox";
    hold(input, null);
    try {
      const value = isTick ? input.checked : numberIn(input.id);
      const remark = value !== this.read() && this.write(value);
      this.reset();
      if (remark) announce(noticeBeside(input), remark, false);
    } catch (error) {
      announce(noticeBeside(input), error.message, true);
      if (isTick) this.reset();
      else hold(input, error.message);
    }
  }

  // What the user has typed stays, even if it was refused, until the draft's own value changes.
  show() {
    if (this.input.closest("[hidden]")) {
      hold(this.input, null);
      this.shown = null;
    } else if (this.shown !== this.state) this.reset();
  }

  get state() {
    return JSON.stringify([this.subject(), this.read()]);
  }

  // Whether it holds something that the draft has not taken.
  get isAhead() {
    return this.input.validity.badInput || this.input.value !== String(this.read() ?? "");
  }

  reset() {
    const { input } = this, value = this.read();
    if (input.type === "checkbox") Object.assign(input, { checked: value === true, indeterminate: value === null });
    else if (this.isAhead) input.value = String(value ?? ""); // setting it would move the caret
    this.shown = this.state;
    hold(input, null);
  }
}
