// A rescue draft: its drawing, its words and its rules.

import { SET_ASIDE, cellsOf, counted, listed, withKeys } from "./cells.js";
import { SIDES, exitsOf, exitsThatFit, hasExit, placeOn, placesOf, sidesAt, withExits } from "./exits.js";
import { painted, resized, sizeOf, withMap } from "./rescue_map.js";

const NAMES = { T: "a truck", P: "a person", F: "a fire", "#": "a wall", ".": "empty" };

export const needsAt = ({ people = [] }, [r, c]) => ({ row: r, col: c, priority: 1, ...people.find(({ row, col }) => row === r && col === c) });

export function withNeeds(draft, cell, keys) {
  const needs = withKeys(needsAt(draft, cell), keys), others = draft.people?.filter(({ row, col }) => row !== needs.row || col !== needs.col) ?? [];
  const people = [...others, needs].filter(({ priority = 1, deadline }) => priority !== 1 || deadline !== undefined);
  return withKeys(draft, { people: people.length ? people.sort((one, other) => one.row - other.row || one.col - other.col) : undefined });
}

function exitWords(draft) {
  return SIDES.flatMap((side) => {
    const places = placesOf(draft, side);
    return places.length === 0 ? [] : `${places.includes(null) ? "" : `${counted(places.length, "cell")} of `}the ${side} side`;
  });
}

export const rescue = {
  example: "assignment",
  solver: "A*",
  mostSide: 512,
  size: sizeOf,
  film(draft, { drawn, seats }) {
    const cells = (letter) => cellsOf(draft.map, (it) => it === letter);
    const note = ({ priority, deadline }) => [priority === 1 ? "" : `×${priority}`, deadline === undefined ? "" : `by ${deadline}`].join(" ").trim();
    const actors = (shape, letter) => cells(letter).map((cell, at) => ({ shape, label: String(at + 1), cells: [cell], note: note(needsAt(draft, cell)) }));
    return { actors: [...actors("person", "P"), ...actors("truck", "T").map((truck) => ({ ...truck, seats }))], ...drawn, fires: cells("F"), walls: cells("#"), exits: exitsOf(draft) };
  },
  previewKeys: ({ map, fire, constraints }) => (fire || constraints) && { map, fire, constraints },
  rules: (draft, { sentences = [] }) => [
    `Trucks leave by ${listed(exitWords(draft))}${draft.horizon == null ? "" : `, within ${counted(draft.horizon, "turn")}`}.`,
    draft.fire?.spreads_every ? `The fire spreads every ${counted(draft.fire.spreads_every, "turn").replace(/^1 /, "")}.`
      : draft.fire ? "The fire follows the file's burn table." : "The fire stays where it is.",
    draft.leave_behind ? "People may be left behind." : "Everybody must be picked up.",
    draft.following === false && "Trucks may not follow each other.",
    draft.charge_pickup_turn && "The pickup turn is charged.",
    ...sentences,
  ].filter(Boolean).join(" "),
  describe(draft, cell, { burnTurns }) {
    const { priority, deadline } = needsAt(draft, cell), turn = burnTurns?.[cell[0]]?.[cell[1]];
    const isExit = draft.map[cell[0]][cell[1]] !== "#" && sidesAt(rescue.size(draft), cell).some((side) => hasExit(draft, side, placeOn(side, cell)));
    return [NAMES[draft.map[cell[0]][cell[1]]], priority !== 1 && `priority ${priority}`, deadline && `deadline ${deadline}`, isExit && "an exit",
      turn > 0 && `burns from turn ${turn}`].filter(Boolean).join(", ");
  },
  painted,
  resized,
  cleared: (draft) => ({ draft: withMap(unplaced(draft), draft.map.map((row) => ".".repeat(row.length))), remark: droppedWords([draft.fire?.burns && "the burn table"]) }),
  withRandom(draft, { map }) {
    const ways = exitsThatFit(map, exitsOf(draft));
    return {
      draft: withExits({ ...unplaced(draft), map }, ways.length ? ways : [["left", null]]),
      remark: droppedWords([draft.people && "priorities and deadlines", draft.fire?.burns && "the burn table", ways.length < exitsOf(draft).length && "exits now on walls"]),
    };
  },
};

// Without the rules that belong to the cells of its map.
const unplaced = (draft) => ({ ...withKeys(draft, { people: undefined, fire: draft.fire?.burns ? undefined : draft.fire }), [SET_ASIDE]: undefined });
const droppedWords = (things) => things.some(Boolean) && `Gone with the old map: ${things.filter(Boolean).join("; ")}.`;
