// What the kinds share: grids of cells, and what a draft remembers beside its keys.

// A symbol is copied with the draft, and so is undone with it, but never reaches the server or a file.
export const SET_ASIDE = Symbol("what a resize took away");

// Edits keep a draft's lineage. A scenario that takes its place begins another, so that Save knows to ask first.
export const LINEAGE = Symbol("the scenario that a draft is a version of");
export const begunAnew = (draft) => ({ ...draft, [LINEAGE]: Symbol() });

export const grid = (rows, columns, valueAt) => Array.from({ length: rows }, (_, r) => Array.from({ length: columns }, (_, c) => valueAt(r, c)));

export function cellsOf(rows, isWanted) {
  const cells = [];
  rows.forEach((row, r) => {
    for (let c = 0; c < row.length; c++) if (isWanted(row[c])) cells.push([r, c]);
  });
  return cells;
}

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

// Sets keys of a draft. One that is set to undefined is left out, and so takes its default.
export function withKeys(draft, keys) {
  const changed = { ...draft, ...keys };
  for (const key in keys) if (keys[key] === undefined) delete changed[key];
  return changed;
}
