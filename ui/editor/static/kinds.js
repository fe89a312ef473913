// For each kind: how its draft is drawn, resized and changed at a cell. Drafts are never changed in place.

import { chosen } from "./page.js";

const cellsOf = (rows, wanted) => rows.flatMap((row, r) => [...row].flatMap((value, c) => (wanted(value) ? [[r, c]] : [])));
const grid = (rows, columns, valueAt) => Array.from({ length: rows }, (_, r) => Array.from({ length: columns }, (_, c) => valueAt(r, c)));
const NAMES = { T: "a truck", P: "a person", F: "a fire", ".": "empty" };
const MOST = { T: [64, "trucks"], P: [256, "people"] };

const rescue = {
  example: "assignment",
  solver: "A*",
  mostSide: 512,
  size: ({ map }) => [map.length, map[0].length],
  film({ map }) {
    const actors = (shape, letter) => cellsOf(map, (it) => it === letter).map((cell, at) => ({ shape, label: String(at + 1), cells: [cell] }));
    return { actors: [...actors("person", "P"), ...actors("truck", "T")], fires: cellsOf(map, (it) => it === "F"), has_exit: true };
  },
  describe: ({ map }, [row, column]) => NAMES[map[row][column]],
  resized: (draft, rows, columns) => ({ ...draft, map: grid(rows, columns, (r, c) => draft.map[r]?.[c] ?? ".").map((row) => row.join("")) }),
  cleared: (draft) => ({ ...draft, map: draft.map.map((row) => ".".repeat(row.length)) }),
  painted(draft, [row, column], letter) {
    if (draft.map[row][column] === letter) return draft;
    const [most, noun] = MOST[letter] ?? [];
    if (draft.map.join("").split(letter).length > most) throw new Error(`A map holds at most ${most} ${noun}.`);
    return { ...draft, map: draft.map.with(row, [...draft.map[row]].with(column, letter).join("")) };
  },
};

const inOrder = (rows, columns) => grid(rows, columns, (r, c) => (r * columns + c + 1) % (rows * columns));

const convoy = {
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
  resized: (draft, rows, columns) => ({ ...draft, start: inOrder(rows, columns), goal: inOrder(rows, columns) }),
  cleared: (draft) => convoy.resized(draft, ...convoy.size(draft)),
  swapped(draft, [r1, c1], [r2, c2]) {
    const board = structuredClone(draft[chosen("board")]);
    [board[r1][c1], board[r2][c2]] = [board[r2][c2], board[r1][c1]];
    return { ...draft, [chosen("board")]: board };
  },
};

const parking = {
  example: "parking-8",
  solver: "Min-conflicts",
  size: ({ size }) => [size, size],
  film: () => ({ actors: [] }),
  describe: () => "empty; a solver parks the CCVs",
};

export const KINDS = { rescue, convoy, parking };
