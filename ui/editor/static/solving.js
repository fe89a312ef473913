// Solves the draft, keeps each draft's outcome, and puts the chosen answer on the stage.

import { byId, notify, numberIn } from "./page.js";
import { Results } from "./results.js";
import { SearchDialog } from "./search.js";
import { WorkStatus } from "./work_status.js";

const MOST_OUTCOMES_KEPT = 12;

const isSettled = ({ status }) => status !== "feasible" && status !== "unknown";

// A proof beats a plan, and a plan beats a worse one or none. A cross-check that finds a fault is always shown.
function isWorse(answer, earlier) {
  if (isSettled(answer) || earlier.status === "unknown" || ["disagree", "error"].includes(answer.verdict)) return false;
  return isSettled(earlier) || answer.status === "unknown" || (answer.lost - earlier.lost || answer.cost - earlier.cost) > 0;
}

export class Solving {
  #outcomes = new Map(); // by key, the oldest first
  #key = null;

  constructor(stage, player, drawDraft) {
    this.stage = stage;
    this.player = player;
    this.drawDraft = drawDraft;
    this.status = new WorkStatus(byId("working"), byId("progress"), byId("cancel"));
    this.results = new Results(() => this.showAnswer());
    this.search = new SearchDialog();
    byId("show-plan").onclick = () => {
      this.showAnswer();
      byId("stage").scrollIntoView({ block: "nearest" }); // on a phone it is far above
    };
    addEventListener("keydown", (event) => event.key === "Escape" && player.isOpen && byId("leave-plan").click());
  }

  // Leaves the plan for this draft, and shows its results if it has any. Work on another draft stops.
  edit(draft) {
    const key = JSON.stringify([draft, draft.kind === "parking" && byId("seed").value]);
    if (key !== this.#key) {
      this.#key = key;
      this.status.drop();
      this.results.show(this.#outcomes.get(key));
    }
    this.#showDraft();
  }

  async start(task, draft) {
    const request = { task, draft, time_limit: numberIn("time-limit"), seed: draft.kind === "parking" ? numberIn("seed") : 0 };
    if (task === "search") {
      this.status.cancel();
      this.player.pause();
      return this.search.open(request);
    }
    this.edit(draft);
    this.results.show(null);
    this.#showDraft();
    const key = this.#key, { answers, error, isDropped } = await this.status.follow(request);
    const [answer] = answers, earlier = this.#outcomes.get(key)?.answers[0], isBeaten = answer && earlier && isWorse(answer, earlier);
    if (answer && !isBeaten && !(isDropped && answer.status === "unknown")) this.#keep(key, { task, answers });
    if (key !== this.#key || this.status.isBusy) return;
    this.results.show(this.#outcomes.get(key));
    if (isDropped) return;
    if (answer) this.showAnswer();
    else this.#showDraft();
    if (error) throw error;
    if (isBeaten) notify("solve-notice", `The earlier result stays, as it is better than this run's. ${answer.explanation}`, false);
  }

  // With no plan to play, the map stays open to the edit that would make one possible.
  showAnswer() {
    const { film } = this.results.answer;
    if (!film) return this.#showDraft();
    byId("cursor").textContent = "";
    this.player.load(film);
  }

  #showDraft() {
    this.player.close();
    this.drawDraft();
    this.stage.mark("fault", this.results.answer?.cut_off ?? []);
  }

  #keep(key, outcome) {
    this.#outcomes.delete(key);
    this.#outcomes.set(key, outcome);
    if (this.#outcomes.size > MOST_OUTCOMES_KEPT) this.#outcomes.delete(this.#outcomes.keys().next().value);
  }
}
