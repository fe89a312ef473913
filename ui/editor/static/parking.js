// A parking draft: N, and perhaps a starting board, which gives the column of each row's CCV.

import { LINEAGE, SET_ASIDE, begunAnew, counted, withKeys } from "./cells.js";

export const parking = {
  example: "parking-8",
  solver: "Min-conflicts",
  size: ({ size }) => [size, size],
  film: ({ start = [] }) => ({ actors: start.map((column, row) => ({ shape: "ccv", label: "", cells: [[row, column]] })) }),
  previewKeys: ({ start }) => start && { start },
  describe: ({ start }, [row, column]) => (start?.[row] === column ? "a CCV" : "empty"),
  rules({ start }, { conflicts }) {
    const rule = "No two CCVs may share a row, a column or a diagonal.";
    if (!start) return `${rule} Min-conflicts makes its own start.`;
    if (!conflicts) return rule;
    const inConflict = new Set(conflicts[0].flat()).size;
    return `${rule} The start has ${inConflict ? `${counted(inConflict, "CCV")} in` : "no"} conflict.`;
  },
  resized(draft, size) {
    const bySize = { ...draft[SET_ASIDE], [draft.size]: { start: draft.start, [LINEAGE]: draft[LINEAGE] } };
    const board = bySize[size] ?? (draft.start ? begunAnew({ start: undefined }) : {});
    return {
      draft: withKeys(draft, { size, ...board, [SET_ASIDE]: bySize }),
      remark: draft.start && !board.start && `The starting board is gone. Undo, or N = ${draft.size} again, brings it back.`,
    };
  },
  cleared: (draft) => ({ draft: withKeys(draft, { start: undefined }) }),
  scattered: (draft) => ({ draft: { ...draft, start: Array.from({ length: draft.size }, () => Math.floor(Math.random() * draft.size)) } }),
  parked(draft, [row, column]) {
    if (draft.start?.[row] === column) return { draft };
    const start = draft.start ?? Array.from({ length: draft.size }, (_, at) => at);
    return { draft: { ...draft, start: start.with(row, column) }, remark: !draft.start && "Each row needs a CCV, so the others start on the diagonal." };
  },
};
