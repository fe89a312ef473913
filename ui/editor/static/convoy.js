// A truck sorting draft: a start and a goal, one of which is on show.

import { LINEAGE, SET_ASIDE, begunAnew, cellsOf, grid } from "./cells.js";
import { chosen } from "./page.js";

const inOrder = (rows, columns) => grid(rows, columns, (r, c) => (r * columns + c + 1) % (rows * columns));
const sorted = (rows, columns) => ({ start: inOrder(rows, columns), goal: inOrder(rows, columns) });

export const convoy = {
  example: "sort-easy",
  solver: "A*",
  mostSide: 6,
  size: ({ start }) => [start.length, start[0].length],
  film(draft) {
    const board = draft[chosen("board")];
    return { actors: cellsOf(board, Boolean).map(([r, c]) => ({ shape: "truck", label: String(board[r][c]), cells: [[r, c]] })) };
  },
  describe(draft, [row, column]) {
    const truck = draft[chosen("board")][row][column];
    return truck ? `truck ${truck}` : "the open space";
  },
  rules: ({ horizon }) => `A truck beside the open space may move into it.${horizon == null ? "" : ` At most ${horizon} moves.`}`,
  resized(draft, rows, columns) {
    const { start, goal } = draft, size = convoy.size(draft), bySize = { ...draft[SET_ASIDE], [String(size)]: { start, goal, [LINEAGE]: draft[LINEAGE] } };
    const earlier = bySize[String([rows, columns])], isLost = !earlier && String([start, goal]) !== String(Object.values(sorted(...size)));
    return {
      draft: { ...draft, ...(earlier ?? begunAnew(sorted(rows, columns))), [SET_ASIDE]: bySize },
      remark: isLost && `The trucks are now in order. Undo, or ${size.join(" x ")} again, brings yours back.`,
    };
  },
  cleared: (draft) => ({ draft: { ...draft, ...sorted(...convoy.size(draft)) } }),
  withRandom: (draft, { start, goal }) => ({
    draft: { ...draft, start, goal },
    remark: String(goal) !== String(draft.goal) && "The goal is new too, so that it can be reached.",
  }),
  swapped(draft, [r1, c1], [r2, c2]) {
    const board = structuredClone(draft[chosen("board")]);
    [board[r1][c1], board[r2][c2]] = [board[r2][c2], board[r1][c1]];
    return { draft: { ...draft, [chosen("board")]: board } };
  },
};
