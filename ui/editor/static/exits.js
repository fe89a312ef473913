// A rescue's exits, each as [side, at]: `at` is its row or column, or null for the whole side.

import { withKeys } from "./cells.js";

export const SIDES = ["left", "right", "top", "bottom"];
const isUpright = (side) => side === "left" || side === "right";

export const exitsOf = (draft) => (draft.exits ?? ["left"]).map((way) => [way.side ?? way, way.row ?? way.col ?? null]);
export const placesOf = (draft, side) => exitsOf(draft).filter(([its]) => its === side).map(([, at]) => at);
export const hasExit = (draft, side, at) => placesOf(draft, side).some((place) => place === null || place === at);
export const placeOn = (side, [row, column]) => (isUpright(side) ? row : column);

export function withExits(draft, ways) {
  if (ways.length === 0) throw new Error("That would close the last exit. Open another first.");
  const exits = ways.map(([side, at]) => (at === null ? side : { side, [isUpright(side) ? "row" : "col"]: at }));
  return withKeys(draft, { exits: exits.length === 1 && exits[0] === "left" ? undefined : exits });
}

// The rows or columns at which a side is free of walls.
function openings(map, side) {
  const end = side === "left" || side === "top" ? 0 : -1;
  return (isUpright(side) ? map.map((row) => row.at(end)) : [...map.at(end)]).flatMap((letter, at) => (letter === "#" ? [] : [at]));
}

export function exitsThatFit(map, ways) {
  const free = Object.fromEntries(SIDES.map((side) => [side, new Set(openings(map, side))]));
  return ways.filter(([side, at]) => (at === null ? free[side].size > 0 : free[side].has(at)));
}

// The sides that a cell lies on, the nearest to `point` first.
/** @type {(size: number[], cell: number[], point?: number[]) => string[]} */
export function sidesAt([rows, columns], [row, column], [y, x] = [row + 0.5, column + 0.5]) {
  const gaps = { left: column === 0 && x, right: column === columns - 1 && columns - x, top: row === 0 && y, bottom: row === rows - 1 && rows - y };
  return SIDES.filter((side) => gaps[side] !== false).sort((one, other) => gaps[one] - gaps[other]);
}

// Opens or closes some places of a side, or with null all of it.
export function withSide(draft, side, places, isOpen) {
  const free = openings(draft.map, side), named = new Set(places ?? free);
  if (isOpen && !free.some((at) => named.has(at))) throw new Error("An exit cannot be on a wall.");
  const open = free.filter((at) => (named.has(at) ? isOpen : hasExit(draft, side, at)));
  const isWhole = places === null ? isOpen : open.length === placeOn(side, [draft.map.length, draft.map[0].length]);
  const ways = isWhole ? [[side, null]] : open.map((at) => [side, at]);
  return withExits(draft, [...exitsOf(draft).filter(([its]) => its !== side), ...ways]);
}
