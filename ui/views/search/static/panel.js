"use strict";
// One heuristic's search: the state that is taken, its g, h and f, the head of the open list, and the tree.

const countOf = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

class SearchPanel {
  constructor(search, run, goTo) {
    this.run = run;
    this.words = search.words;
    const part = (className, ...children) => element("div", { className }, ...children), line = (className, ...text) => element("p", { className }, ...text);
    const stage = part(""), tree = part("");
    const { film } = search, isConstrained = film.zones.length || film.orders.length || film.actors.some((actor) => actor.seats);
    this.sum = line("sum");
    this.event = line("event");
    this.table = element("table");
    this.treeTitle = element("b");
    const key = Object.entries({ expanded: "expanded", open: "open", ...(run.nodes.some((node) => node.replaces !== null) && { replaced: "bettered" }), current: "path" }).map(([className, text]) => element("span", { className }, text));
    this.root = part("panel card",
      part("title", element("h2", {}, run.heuristic), run.outcome, line("about", run.about), ...(run.note ? [line("warning", sentence(run.note))] : [])),
      part("scene", stage, (isConstrained && filmLegend(film)) || ""),
      part("list", this.sum, this.event, part("rows", this.table)),
      part("growth", line("", this.treeTitle, " ", element("small", { className: "key" }, ...key)), tree));
    this.scene = new SearchScene(stage, search);
    this.tree = new SearchTree(tree, goTo);
    const hasTurns = run.nodes[0]?.turns !== undefined;
    this.columns = [search.has_losses && "lost", "g", "h", "f", hasTurns && "turns"].filter(Boolean);
    this.table.style.setProperty("--figures", String(2 + this.columns.length));
  }

  show(step) {
    if (this.shown === Math.min(step, this.run.last)) return;
    const moment = this.run.moment(step), [node] = moment.head;
    this.shown = moment.step;
    this.sum.textContent = node ? `g ${figure(node.g, 3)} + h ${figure(node.h, 3)} = f ${figure(node.f, 3)}` : "";
    this.event.textContent = node ? this.eventOf(moment) : "";
    this.list(moment);
    this.scene.show(moment);
    this.tree.show(moment);
    this.treeTitle.textContent = `Tree of ${countOf(moment.nodes.length, "node")}${this.tree.hasLeaves ? "" : " (expanded ones drawn)"}`;
  }

  eventOf({ step, head: [node], isGoal, children }) {
    if (step === 0) return "The open list holds the start alone.";
    if (isGoal) return `Step ${figure(step)} takes #${node.id}, a goal, and the search ends.`;
    if (step === this.run.last) return `Step ${figure(step)} expands #${node.id}, and the record ends.`;
    return `Step ${figure(step)} expands #${node.id}, which adds ${countOf(children, "node")}.`;
  }

  list({ head, open }) {
    const row = (tag, cells) => element("tr", {}, ...cells.map((text) => element(tag, { title: text }, text)));
    const cellsOf = (node) =>
      [`#${node.id}`, node.parent === null ? "" : `#${node.parent}`, ...this.columns.map((key) => figure(node[key], 3)), this.words[node.state]];
    this.table.replaceChildren(
      element("caption", {}, `Open list before this step: ${open > head.length ? `the first ${head.length} of ` : ""}${countOf(open, "node")}`),
      element("thead", {}, row("th", ["node", "parent", ...this.columns, "state"])),
      element("tbody", {}, ...head.map((node) => row("td", cellsOf(node)))));
  }
}
