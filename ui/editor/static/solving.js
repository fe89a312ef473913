// Starts work on the server, follows it, and shows its answers.

import { ask, byId, notify, numberIn } from "./page.js";
import { showTradeOff } from "./trade_off.js";

const MILLISECONDS_BETWEEN_LOOKS = 120;

export class Solving {
  run = null; // the work in hand; once it is replaced, its answers are of no interest

  constructor(stage, player, drawDraft) {
    Object.assign(this, { stage, player, drawDraft });
    byId("cancel").onclick = () => this.cancel();
    addEventListener("pagehide", () => this.cancel());
  }

  async start(task, draft) {
    const request = { task, draft, time_limit: numberIn("time-limit"), seed: draft.kind === "parking" ? numberIn("seed") : 0 };
    this.forget();
    this.drawDraft();
    const run = (this.run = {}), answers = [];
    byId("progress").textContent = "";
    byId("working").hidden = false;
    try {
      run.number = (await ask("work", request)).number;
      if (run.isCancelled) this.cancel(run);
      for (let state = { running: true }; state.running; ) {
        await new Promise((wake) => setTimeout(wake, MILLISECONDS_BETWEEN_LOOKS));
        if (run !== this.run) return;
        state = await ask(`work/${run.number}?seen=${answers.length}`);
        if (run !== this.run) return;
        if (state.error) throw new Error(state.error);
        answers.push(...state.answers);
        byId("progress").textContent = `${state.seconds.toFixed(0)} s. ${state.progress}`;
      }
    } finally {
      if (run === this.run) {
        this.run = null;
        byId("working").hidden = true;
      }
    }
    this.show(answers[0]);
    if (task === "trade-off") showTradeOff(answers, (answer) => this.show(answer));
  }

  cancel(run = this.run) {
    if (!run) return;
    run.isCancelled = true;
    if (run.number) navigator.sendBeacon(`/api/work/${run.number}/cancel`);
  }

  // The draft has changed, so no answer fits it any more.
  forget() {
    this.cancel();
    this.run = null;
    this.player.close();
    for (const id of ["working", "result", "trade-off"]) byId(id).hidden = true;
  }

  show(answer) {
    byId("result").hidden = false;
    byId("verdict").textContent = answer.verdict ? `${answer.verdict === "agree" ? "✓" : "⚠"} Verdict: ${answer.verdict}; ${answer.finding}.` : "";
    byId("facts").replaceChildren(...answer.facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
    const reason = answer.reason === "interrupted" ? "cancelled" : (answer.reason ?? "");
    notify("map-notice", reason && `${answer.film ? "Not proved best" : answer.status === "unknown" ? "Stopped with no plan" : "Impossible"}: ${reason}.`);
    byId("cursor").textContent = "";
    if (answer.film) return this.player.load(answer.film);
    this.player.close();
    this.drawDraft();
    this.stage.mark("fault", [...reason.matchAll(/\((\d+), (\d+)\)/g)].map((found) => [Number(found[1]), Number(found[2])]));
  }
}
