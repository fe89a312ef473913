// The card of results: the verdict, a choice among the answers, and the chosen one's reason and facts.

import { byId } from "./page.js";
import { hasTradeOff, isProved, showTradeOff } from "./trade_off.js";

const VERDICT_SIGNS = { agree: "✓", certified: "✓", inconclusive: "?" };

export class Results {
  answer = null; // the chosen one

  constructor(onChoice) {
    this.onChoice = onChoice;
  }

  // An outcome is a task and its answers. It remembers which of them was chosen.
  show(outcome) {
    this.answer = null;
    byId("result").hidden = byId("details").hidden = !outcome;
    byId("result").style.minHeight = "";
    if (!outcome) return;
    const [first] = outcome.answers, isTradeOff = outcome.task === "trade-off" && hasTradeOff(outcome.answers);
    byId("verdict").textContent = first.verdict ? `${VERDICT_SIGNS[first.verdict] ?? "⚠"} Verdict: ${first.verdict}; ${first.finding}.` : "";
    byId("verdict").dataset.verdict = first.verdict ?? "";
    byId("methods").hidden = !first.others;
    byId("trade-off").hidden = !isTradeOff;
    byId("outcome").hidden = isTradeOff || Boolean(first.others);
    const choose = (choice, answer) => {
      outcome.choice = choice;
      this.#describe(answer);
      this.onChoice();
    };
    if (isTradeOff) this.#describe(showTradeOff(outcome.answers, outcome.choice, choose));
    else this.#describe(first.others ? showMethods([first, ...first.others], outcome.choice, choose) : first);
  }

  #describe(answer) {
    this.answer = answer;
    byId("outcome").textContent = `${answer.method}: ${answer.outcome}${isProved(answer) && answer.length !== null ? ", proved best" : ""}.`;
    byId("reason").textContent = answer.explanation;
    byId("facts").replaceChildren(...answer.facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
    byId("show-plan").disabled = !answer.film;
    // If the card shrank, a scrolled page would move the slider or the choices from under the pointer.
    byId("result").style.minHeight = `${byId("result").offsetHeight}px`;
  }
}

// Gives the chosen answer.
function showMethods(answers, chosen = 0, onChoice) {
  byId("methods").replaceChildren(...answers.map((answer, at) => element("label", {},
    element("input", { type: "radio", name: "method", checked: at === chosen, onchange: () => onChoice(at, answer) }),
    element("span", {}, element("b", {}, answer.method), `: ${answer.outcome}`))));
  return answers[chosen];
}
