// The least distress at each horizon, as a chart with a slider under it.
// The answers come longest first, and each is the best that is shorter than the one before.

import { byId } from "./page.js";

export const isProved = (answer) => answer.status.startsWith("optimal");
const NOT_SOLVED = { status: "unknown", explanation: "Stopped before this horizon was solved.", facts: [], film: null, cut_off: [] };

export const hasTradeOff = (answers) => isProved(answers[0]);

// Gives the answer at the chosen horizon, which at first is the longest.
export function showTradeOff(answers, chosen, onChoice) {
  const proved = answers.filter(isProved), slider = byId("trade-off-slider");
  // Only the shortest horizon has no proved plan, and the last run, if any, was for that one.
  const first = Math.max(0, proved.at(-1).length - 1), last = proved[0].length, shortest = answers[proved.length] ?? NOT_SOLVED;
  const answerAt = (horizon) => {
    const answer = proved.find(({ length }) => length <= horizon) ?? shortest;
    byId("trade-off-text").textContent = `Within ${horizon} turn${horizon === 1 ? "" : "s"}: ${wordsFor(answer)}.`;
    drawChart(proved, first, last, horizon, answer);
    if (!answer.within) return answer;
    const { facts, why_left } = answer.within[horizon], { film } = answer;
    return { ...answer, facts, film: film && { ...film, actors: film.actors.map((actor, at) => ({ ...actor, why_left: why_left[at] })) } };
  };
  Object.assign(slider, { min: first, max: last });
  slider.value = chosen ?? last; // after the range, to which a value is clamped
  slider.oninput = () => onChoice(slider.valueAsNumber, answerAt(slider.valueAsNumber));
  return answerAt(slider.valueAsNumber);
}

function wordsFor(answer) {
  if (answer.status === "unknown") return "not known, as the solver stopped";
  return answer.status === "feasible" ? `${answer.outcome}, not proved best` : answer.outcome;
}

function drawChart(proved, first, last, horizon, best) {
  const costs = proved.map(({ cost }) => cost), least = Math.min(...costs), most = Math.max(...costs);
  const x = (turns) => 50 + (340 * (turns - first)) / (last - first || 1);
  const y = (cost) => (most === least ? 60 : 100 - (85 * (cost - least)) / (most - least));
  const text = (words, x, y, anchor) => svgElement("text", { x, y, "text-anchor": anchor, fill: "var(--soft)" }, String(words));
  const steps = proved.toReversed().map(({ length, cost }, at) => (at ? `H${x(length)}V${y(cost)}` : `M${x(length)} ${y(cost)}`));
  byId("trade-off-chart").replaceChildren(svgElement("svg", { viewBox: "0 0 400 132", "aria-hidden": "true" },
    svgElement("path", { d: "M50 5V112H392", fill: "none", stroke: "var(--soft)" }),
    svgElement("path", { d: `M${x(horizon)} 5V112`, stroke: "var(--ink)", "stroke-dasharray": "4 3" }),
    svgElement("path", { d: steps.join(""), fill: "none", stroke: "var(--blue)", "stroke-width": 2.5 }),
    ...proved.map((answer) => svgElement("circle", { cx: x(answer.length), cy: y(answer.cost), r: answer === best ? 7 : 4, fill: answer === best ? "var(--fire)" : "var(--blue)" })),
    ...proved.filter(({ lost }, at) => lost && lost !== proved[at + 1]?.lost)
      .map(({ lost, length, cost }) => text(`lost ${lost}`, x(length), y(cost) + (y(cost) < 30 ? 20 : -10), length === last ? "end" : "middle")),
    ...[...new Set([least, most])].map((cost) => text(cost.toFixed(1), 44, y(cost) + 4, "end")),
    text(first, 50, 128, "middle"), text("horizon, in turns", 220, 128, "middle"), text(last, 390, 128, "middle"),
  ));
}
