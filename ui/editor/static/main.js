// Puts the page together.

import { Board } from "./board.js";
import { connectFiles } from "./files.js";
import { History } from "./history.js";
import { KINDS } from "./kinds.js";
import { ask, byId, clearNotices, reportingTo, requireNoneHeld } from "./page.js";
import { Setup } from "./setup.js";
import { Solving } from "./solving.js";
import { SteadyStage } from "./steady_stage.js";

const start = await ask("start");
const firstDraft = start.draft ?? { ...(await ask(`examples/${KINDS.rescue.example}`)).draft, name: start.file?.replace(/\.\w+$/, "") ?? "untitled" };

const stage = new SteadyStage(byId("stage"), { canDrag: () => !board.dragPaints });
const player = new Player(stage, byId("controls"), byId("meters"));
const history = new History(firstDraft, refresh);
const board = new Board(stage, history, player);
const setup = new Setup(history, board);
const solving = new Solving(stage, player, () => board.draw());

// Shows the draft, in place of any plan.
function refresh() {
  clearNotices();
  setup.show();
  solving.edit(history.draft);
}

const showStartBoard = () => (document.querySelector('input[name="board"][value="start"]').checked = true);
byId("boards").onchange = byId("leave-plan").onclick = refresh;
byId("seed").onchange = refresh;
for (const id of ["random", "load-example", "open"]) byId(id).addEventListener("click", showStartBoard);

for (const button of document.querySelectorAll("[data-task]")) {
  button.onclick = reportingTo("solve-notice", () => {
    requireNoneHeld();
    showStartBoard();
    return solving.start(button.dataset.task, history.draft);
  });
}

connectFiles(history, start);

refresh();
