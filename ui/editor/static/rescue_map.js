// A rescue's map, and what must change with it: its people's needs, its burn table and its exits.

import { SET_ASIDE, counted, grid, listed, withKeys } from "./cells.js";
import { exitsOf, exitsThatFit, hasExit, withExits } from "./exits.js";

const NOUNS = { T: ["truck"], P: ["person", "people"], F: ["fire"], "#": ["wall"] };
const MOST = { T: 64, P: 256 };

export const sizeOf = ({ map }) => [map.length, map[0].length];
const countOf = (map, letter) => map.reduce((sum, row) => sum + row.split(letter).length - 1, 0);
const tooMany = (letter) => `A map holds at most ${counted(MOST[letter], ...NOUNS[letter])}.`;
const burnTable = ({ fire }) => fire?.burns?.map((line) => line.trim().split(/\s+/));
const withBurnTable = (draft, table) => (table ? { ...draft, fire: { burns: table.map((row) => row.join(" ")) } } : draft);

// A `people` entry would put its person back, so it goes when they do. So does an exit that is walled up or off the map.
export function withMap(draft, map) {
  const people = draft.people?.filter(({ row, col }) => map[row]?.[col] === "P");
  return withExits(withKeys(draft, { map, people: people?.length ? people : undefined }), exitsThatFit(map, exitsOf(draft)));
}

export function painted(draft, cells, letter) {
  const rows = [], table = burnTable(draft);
  let room = letter in MOST ? MOST[letter] - countOf(draft.map, letter) : Infinity, isQuenched = false;
  for (const [row, column] of cells) {
    const burnsAtOnce = letter !== "F" && Number(table?.[row][column]) === 0; // a fire that only the table shows
    if (((rows[row] ?? draft.map[row])[column] === letter && !burnsAtOnce) || room-- <= 0) continue;
    (rows[row] ??= [...draft.map[row]])[column] = letter;
    if (burnsAtOnce) [table[row][column], isQuenched] = [".", true];
  }
  if (rows.length === 0) return { draft, remark: room < 0 && tooMany(letter) };
  const changed = withMap(isQuenched ? withBurnTable(draft, table) : draft, draft.map.map((row, at) => rows[at]?.join("") ?? row));
  const closed = exitsOf(draft).length - exitsOf(changed).length;
  return { draft: changed, remark: room < 0 ? tooMany(letter) : closed > 0 && `The wall closed ${counted(closed, "exit")}.` };
}

// The draft at another size. Beyond its own edges, it takes what `other` has there.
function laidOver(draft, other, rows, columns) {
  const [height, width] = sizeOf(draft), isBeyond = ({ row, col }) => row >= height || col >= width;
  const fitted = (own, theirs) => grid(rows, columns, (r, c) => own[r]?.[c] ?? theirs?.[r]?.[c] ?? ".");
  const table = burnTable(draft);
  return {
    ...withBurnTable(draft, table && fitted(table, burnTable(other))),
    map: fitted(draft.map, other.map).map((row) => row.join("")),
    people: [...(draft.people ?? []), ...(other.people?.filter(isBeyond) ?? [])],
  };
}

export function resized(draft, rows, columns) {
  const { [SET_ASIDE]: { earlier = draft, closedExits = [] } = {}, ...shown } = draft;
  const whole = laidOver(shown, earlier, ...sizeOf(draft).map((side, axis) => Math.max(side, sizeOf(earlier)[axis])));
  const cut = laidOver(whole, {}, rows, columns);
  const ways = [...exitsOf(draft), ...closedExits.filter((way) => !hasExit(draft, ...way))], open = exitsThatFit(cut.map, ways);
  if (open.length === 0) throw new Error("No exit would be left at that size. Open another first.");
  for (const letter in MOST) if (countOf(cut.map, letter) > MOST[letter]) throw new Error(`${tooMany(letter)} That size would bring back more.`);
  const changed = withMap(withExits(cut, open), cut.map), lost = cutOff(draft, changed);
  const setAside = { earlier: whole, closedExits: ways.filter((way) => !open.includes(way)) };
  return { draft: { ...changed, [SET_ASIDE]: setAside }, remark: lost.length > 0 && `Cut off: ${listed(lost)}. Undo, or grow the map, to get ${lost.length === 1 && lost[0].startsWith("1 ") ? "it" : "them"} back.` };
}

function cutOff(before, after) {
  const [rows, columns] = sizeOf(after), beyond = (table) => table.map((row, at) => (at < rows ? row.slice(columns) : row));
  const counts = [
    ...Object.entries(NOUNS).map(([letter, nouns]) => [countOf(beyond(before.map), letter), ...nouns]),
    [exitsOf(before).length - exitsThatFit(after.map, exitsOf(before)).length, "exit"],
    [beyond(burnTable(before) ?? []).flat().filter((turn) => turn !== ".").length, "burn turn"],
  ];
  return counts.filter(([count]) => count > 0).map((words) => counted(...words));
}
