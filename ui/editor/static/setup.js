// The fields that set up a scenario, kept in step with the draft.

import { KINDS } from "./kinds.js";
import { ask, byId, chosen, numberIn, reportingTo } from "./page.js";

export class Setup {
  constructor(history) {
    this.history = history;
    const onEdit = (id, eventName, edit, notice = "setup-notice") =>
      byId(id).addEventListener(eventName, reportingTo(notice, async () => history.change(await edit(history.draft, KINDS[history.draft.kind]))));
    for (const side of ["rows", "columns"]) onEdit(side, "change", (draft, kind) => kind.resized(draft, numberIn("rows"), numberIn("columns")));
    onEdit("size", "change", (draft) => ({ ...draft, size: numberIn("size") }));
    onEdit("horizon", "change", (draft) => ({ ...draft, horizon: numberIn("horizon") }));
    onEdit("charge", "change", (draft) => ({ ...draft, charge_pickup_turn: byId("charge").checked }));
    onEdit("clear", "click", (draft, kind) => kind.cleared(draft));
    onEdit("kinds", "change", () => history.latestOf(chosen("kind")) ?? ask(`examples/${KINDS[chosen("kind")].example}`), "file-notice");
    onEdit("random", "click", async (draft, kind) => {
      const [rows, cols] = kind.size(draft), seed = Math.floor(Math.random() * 1e6);
      const crowd = kind.painted ? { family: byId("family").value, trucks: numberIn("trucks"), people: numberIn("people") } : {};
      return { ...(await ask("random", { kind: draft.kind, seed, sizes: { rows, cols, ...crowd } })), name: draft.name };
    }, "random-notice");
    byId("undo").onclick = () => history.undo();
    byId("redo").onclick = () => history.redo();

    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || !"zy".includes(key)) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) history.redo();
      else history.undo();
    });
    for (const brush of document.querySelectorAll("[data-shape]")) {
      brush.firstChild.after(svgElement("svg", { viewBox: "-50 -50 100 100", "aria-hidden": "true" }, ...SHAPES[brush.dataset.shape]("")));
    }
  }

  show() {
    const { history } = this, { draft } = history, kind = KINDS[draft.kind];
    document.title = `${draft.name} - emberplan`;
    document.querySelector(`input[name="kind"][value="${draft.kind}"]`).checked = true;
    for (const part of document.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(draft.kind);
    [byId("rows").value, byId("columns").value] = kind.size(draft);
    byId("rows").max = byId("columns").max = kind.mostSide ?? "";
    byId("size").value = draft.size ?? "";
    byId("horizon").value = draft.horizon ?? "";
    byId("charge").checked = draft.charge_pickup_turn ?? false;
    byId("rules").textContent = kind.rules?.(draft) ?? "";
    byId("native").textContent = kind.solver;
    byId("undo").disabled = !history.canUndo;
    byId("redo").disabled = !history.canRedo;
  }

  // A field that was refused must not be solved as if it held its old value.
  requireAccepted() {
    for (const input of byId("rows").closest(".card").querySelectorAll("label:not([hidden]) input[type=number]")) numberIn(input.id);
  }
}
