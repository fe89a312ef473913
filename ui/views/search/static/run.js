"use strict";
// One recorded search (views/search/page.py), and what was known after each of its steps. Step 0 is before the first.

class SearchRun {
  constructor(data) {
    Object.assign(this, data);
    this.reachesGoal = data.reaches_goal;
    this.nodes = data.nodes.map(([parent, replaces, state, g, h, f, lost, turns], id) =>
      ({ id, parent, replaces, state, g, h, f, lost, turns, depth: 0, takenOn: Infinity, replacedBy: Infinity }));
    for (const node of this.nodes) {
      if (node.parent !== null) node.depth = this.nodes[node.parent].depth + 1;
      if (node.replaces !== null) this.nodes[node.replaces].replacedBy = node.id;
    }
    this.choices = data.choices.map(([head, open, made]) => ({ head: head.map((id) => this.nodes[id]), open, made }));
    this.choices.forEach(({ head }, at) => (head[0].takenOn = at + 1));
    this.last = this.choices.length;
  }

  moment(wanted) {
    const step = Math.min(wanted, this.last), start = this.nodes.slice(0, 1);
    const { head, open, made } = this.choices[step - 1] ?? { head: start, open: start.length, made: start.length };
    const nodes = this.nodes.slice(0, step ? this.choices[step]?.made : made);
    const groups = { expanded: [], open: [], replaced: [] }, path = [];
    for (const node of nodes) groups[node.takenOn <= step ? "expanded" : node.replacedBy < nodes.length ? "replaced" : "open"].push(node);
    for (let node = head[0]; node; node = this.nodes[node.parent]) path.push(node);
    const isGoal = this.reachesGoal && step === this.last;
    return { step, head, open, nodes, groups, isGoal, path: path.reverse(), children: nodes.length - made };
  }
}
