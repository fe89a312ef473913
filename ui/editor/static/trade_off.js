// The least distress at each horizon, as a chart with a slider under it.
// The answers come longest first, and each is the best that is shorter than the one before.

import { byId } from "./page.js";

export function showTradeOff(answers, showAnswer) {
  const proved = answers.filter((answer) => answer.status.startsWith("optimal"));
  if (proved.length === 0) return;
  const slider = byId("trade-off-slider"), last = answers.at(-1);
  slider.min = Math.max(0, proved.at(-1).length - 1);
  slider.max = slider.value = proved[0].length;
  slider.oninput = () => {
    const horizon = slider.valueAsNumber, best = proved.find((answer) => answer.length <= horizon);
    const otherwise = last.status.startsWith("infeasible") ? "no plan" : "not proved";
    byId("trade-off-text").textContent = `Within ${horizon} turns: ${best ? `${best.lost ? `lost ${best.lost}, ` : ""}distress ${best.cost_text} in ${best.length} turns` : otherwise}.`;
    drawChart(proved, Number(slider.min), Number(slider.max), horizon, best);
    const shown = best ?? last;
    showAnswer({ ...shown, facts: shown.facts.map(([label, value]) => [label, label === "Horizon" ? `${horizon} turns` : value]) });
  };
  byId("trade-off").hidden = false;
  slider.oninput();
}

function drawChart(proved, first, last, horizon, best) {
  const costs = proved.map(({ cost }) => cost), least = Math.min(...costs), most = Math.max(...costs);
  const x = (turns) => 50 + (340 * (turns - first)) / (last - first || 1);
  const y = (cost) => (most === least ? 60 : 100 - (85 * (cost - least)) / (most - least));
  const text = (words, x, y, anchor) => svgElement("text", { x, y, "text-anchor": anchor, fill: "#525c6b" }, String(words));
  const steps = proved.toReversed().map(({ length, cost }, at) => (at ? `H${x(length)}V${y(cost)}` : `M${x(length)} ${y(cost)}`));
  byId("trade-off-chart").replaceChildren(svgElement("svg", { viewBox: "0 0 400 132", "aria-hidden": "true" },
    svgElement("path", { d: "M50 5V112H392", fill: "none", stroke: "#7b8594" }),
    svgElement("path", { d: `M${x(horizon)} 5V112`, stroke: "#1c2430", "stroke-dasharray": "4 3" }),
    svgElement("path", { d: steps.join(""), fill: "none", stroke: "#005f9e", "stroke-width": 2.5 }),
    ...proved.map((answer) => svgElement("circle", { cx: x(answer.length), cy: y(answer.cost), r: answer === best ? 7 : 4, fill: answer === best ? "#c2410c" : "#005f9e" })),
    ...proved.filter(({ lost }, at) => lost && lost !== proved[at + 1]?.lost)
      .map(({ lost, length, cost }) => text(`lost ${lost}`, x(length), y(cost) + (y(cost) < 30 ? 20 : -10), length === last ? "end" : "middle")),
    ...[...new Set([least, most])].map((cost) => text(cost.toFixed(1), 44, y(cost) + 4, "end")),
    text(first, 50, 128, "middle"), text("horizon, in turns", 220, 128, "middle"), text(last, 390, 128, "middle"),
  ));
}
