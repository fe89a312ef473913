"use strict";
// How a truck or a group stands on a turn, and the words for it. Both count from 0, as in the timetable.

const colourOfTruck = (truck) => (truck === undefined ? "var(--soft)" : truckColour(truck + 1));
const headCount = (count) => `${count.toLocaleString("en")} ${count === 1 ? "person" : "people"}`;

function clockOf(film, turn) {
  const seconds = turn * film.turn_seconds, two = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}${film.turn_seconds % 60 ? `:${two(seconds)}` : ""}`;
}

function groupState(group, turn) {
  if (group.reason) return "left";
  if (turn >= group.safe) return "safe";
  return turn >= group.pickup ? "aboard" : "waiting";
}

function truckState({ stops, seats, stranded }, turn) {
  const done = stops.findLast((stop) => stop.ends <= turn), next = stops.find((stop) => stop.ends > turn), load = done?.load ?? 0;
  const verb = next && (turn < next.arrives ? "to" : next.noun === "group" ? "boarding" : "unloading at");
  return {
    load: seats ? `${load}/${seats}` : String(load),
    doing: next ? `${verb} ${next.title}` : done ? `done, at ${done.title}` : stranded ? "stranded, as no open road leads to a usable shelter" : "stays",
    leg: next && [done?.ends ?? 0, next.ends],
  };
}

function groupStory(film, group) {
  const at = (words, turn) => (turn ?? null) !== null && `${words} ${turn < 0 ? "before the start" : clockOf(film, turn)}`;
  const parts = [
    headCount(group.people),
    group.priority > 1 && `priority ${group.priority}`,
    at("earliest pickup", group.earliest),
    at(`picked up by truck ${group.truck} at`, group.pickup),
    at("deadline", group.deadline),
    at("in a shelter at", group.safe),
    group.reason && `${film.no_plan ? "cannot be saved" : "left behind"}: ${group.reason}`,
  ];
  return `${group.title}: ${parts.filter(Boolean).join(", ")}`;
}

function truckStory(truck, turn) {
  const { load, doing } = truckState(truck, turn);
  return `${truck.title}: ${load} ${truck.seats ? "seats taken" : "aboard"}, ${doing}`;
}
