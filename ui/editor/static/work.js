// One piece of work on the server: begins it, and follows it to its end through failed requests.

import { NO_SERVER, ask } from "./page.js";

const MILLISECONDS = { betweenLooks: 120, afterMisses: 1000, forAReply: 30_000 };
const MISSES_UNSAID = 2;

export class Work {
  static #latest = null;
  answers = [];
  error = null; // the answers that came before it still stand
  isCancelled = false;
  #number = null;

  // The server holds one piece of work. So the one before is cancelled, and has given its answers, before this one begins.
  constructor(request, onProgress) {
    const earlier = Work.#latest;
    Work.#latest = this;
    earlier?.cancel();
    this.ended = Promise.resolve(earlier?.ended)
      .then(() => this.#follow(request, onProgress))
      .catch((error) => (this.error = error))
      .finally(() => (this.#number = null));
  }

  async #follow(request, onProgress) {
    this.#number = (await ask("work", request)).number;
    let misses = 0;
    while (true) {
      if (this.isCancelled) this.cancel(); // again, as that request may be lost too
      await new Promise((wake) => setTimeout(wake, misses > MISSES_UNSAID ? MILLISECONDS.afterMisses : MILLISECONDS.betweenLooks));
      const state = await this.#look();
      if (state) {
        misses = 0;
        this.answers.push(...(state.answers ?? []));
        if (state.error) throw new Error(state.error);
        if (!state.running) return;
        onProgress(`${state.seconds.toFixed(0)} s. ${this.isCancelled ? "Stopping…" : state.progress}`);
      } else if (++misses > MISSES_UNSAID) {
        if (this.isCancelled) throw new Error(NO_SERVER);
        onProgress(`${NO_SERVER} Still trying.`);
      }
    }
  }

  // The solver stops, and gives its best answer so far.
  cancel() {
    this.isCancelled = true;
    if (this.#number) navigator.sendBeacon(`/api/work/${this.#number}/cancel`);
  }

  // The state or the server's refusal; null if it is worth asking again.
  async #look() {
    try {
      const response = await fetch(`/api/work/${this.#number}?seen=${this.answers.length}`, { signal: AbortSignal.timeout(MILLISECONDS.forAReply) });
      return response.status < 500 ? await response.json() : null;
    } catch {
      return null;
    }
  }
}
