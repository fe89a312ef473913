// For each kind: how its draft is drawn, resized and changed at a cell. Drafts are never changed in place.

import { chosen } from "./page.js";

const cellsOf = (rows, wanted) => rows.flatMap((row, r) => [...row].flatMap((value, c) => (wanted(value) ? [[r, c]] : [])));
const grid = (rows, columns, valueAt) => Array.from({ length: rows }, (_, r) => Array.from({ length: columns }, (_, c) => valueAt(r, c)));
const NAMES = { T: "a truck", P: "a person", F: "a fire", "#": "a wall", ".": "empty" };
const MOST = { T: [64, "trucks"], P: [256, "people"] };

const burnTable = ({ fire }) => fire?.burns?.map((line) => line.trim().split(/\s+/));

// A `people` entry would put its person back, so it goes when they do.
function withMap(draft, map) {
  const { people = [], ...rest } = draft, kept = people.filter(({ row, col }) => map[row]?.[col] === "P");
  return { ...rest, map, ...(kept.length ? { people: kept } : {}) };
}

const rescue = {
  example: "assignment",
  solver: "A*",
  mostSide: 512,
  size: ({ map }) => [map.length, map[0].length],
  film(draft) {
    const { map, people = [], exits = ["left"] } = draft, cells = (letter) => cellsOf(map, (it) => it === letter);
    const note = ([r, c]) => {
      const { priority = 1, deadline } = people.find(({ row, col }) => row === r && col === c) ?? {};
      return [priority === 1 ? "" : `×${priority}`, deadline === undefined ? "" : `by ${deadline}`].join(" ").trim();
    };
    const actors = (shape, letter) => cells(letter).map((cell, at) => ({ shape, label: String(at + 1), cells: [cell], note: note(cell) }));
    const table = burnTable(draft) ?? [];
    return {
      actors: [...actors("person", "P"), ...actors("truck", "T")],
      fires: cells("F"),
      later_fires: cellsOf(table, (it) => it !== ".").map(([r, c]) => [r, c, Number(table[r][c])]),
      walls: cells("#"),
      exits: exits.map((way) => [way.side ?? way, way.row ?? way.col ?? null]),
    };
  },
  // The rules that the map does not show.
  rules: ({ fire, leave_behind, following }) => [
    fire?.spreads_every && `The fire spreads every ${fire.spreads_every} turn(s).`,
    fire?.burns && "A numbered cell burns from that turn.",
    leave_behind && "People may be left behind.",
    following === false && "Trucks may not follow each other.",
  ].filter(Boolean).join(" "),
  describe: ({ map }, [row, column]) => NAMES[map[row][column]],
  resized(draft, rows, columns) {
    if (draft.exits?.some(({ row, col }) => row >= rows || col >= columns)) throw new Error("An exit would lie outside a map of that size.");
    const fitted = (old, gap) => grid(rows, columns, (r, c) => old[r]?.[c] ?? ".").map((row) => row.join(gap));
    const table = burnTable(draft);
    return { ...withMap(draft, fitted(draft.map, "")), ...(table && { fire: { burns: fitted(table, " ") } }) };
  },
  cleared: (draft) => withMap(draft, draft.map.map((row) => ".".repeat(row.length))),
  painted(draft, [row, column], letter) {
    if (draft.map[row][column] === letter) return draft;
    const [most, noun] = MOST[letter] ?? [];
    if (draft.map.join("").split(letter).length > most) throw new Error(`A map holds at most ${most} ${noun}.`);
    return withMap(draft, draft.map.with(row, [...draft.map[row]].with(column, letter).join("")));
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
  film: ({ start = [] }) => ({ actors: start.map((column, row) => ({ shape: "ccv", label: "", cells: [[row, column]] })) }),
  describe: ({ start }) => (start ? "on the starting board" : "empty; a solver parks the CCVs"),
};

export const KINDS = { rescue, convoy, parking };
