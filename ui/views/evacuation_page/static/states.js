"use strict";
// How a truck or a group stands on a turn, and the words for it. Both count from 0, as in the timetable.

const colourOfTruck = (truck) => (truck === undefined ? "var(--soft)" : truckColour(truck + 1));
const inWheelchairs = (count) => (count ? `, ${count} in ${count === 1 ? "a wheelchair" : "wheelchairs"}` : "");
const headCount = ({ people, wheelchairs }) => `${people.toLocaleString("en")} ${people === 1 ? "person" : "people"}${inWheelchairs(wheelchairs)}`;
const DAY = 24 * 3600;
const RIDE_ENDS = { shelter: "in a shelter at", breakdown: "which breaks down at", halt: "which is cut off at" };

function clockOf(film, turn) {
  const seconds = film.clock + turn * film.turn_seconds, two = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  const hours = film.clock === null ? Math.floor(seconds / 3600) : two((seconds % DAY) / 3600);
  const days = film.clock === null ? 0 : Math.floor(seconds / DAY), day = ["", " next day"][days] ?? ` ${days} days later`;
  return `${hours}:${two(seconds / 60)}${film.turn_seconds % 60 || film.clock % 60 ? `:${two(seconds)}` : ""}${day}`;
}

const rideOn = ({ rides }, turn) => rides.findLast(({ pickup }) => pickup <= turn);
const truckOf = (group, turn) => (rideOn(group, turn) ?? group.rides[0])?.truck;

// A ride that ends at no shelter leaves the group by the road, where another truck may fetch it.
function groupState(group, turn) {
  const ride = rideOn(group, turn);
  if (ride && turn < ride.ends) return "aboard";
  if (ride?.end === "shelter") return "safe";
  return group.reason && ride === group.rides.at(-1) ? "left" : "waiting";
}

function truckState({ stops, seats, wheelchairs, ready, stranded }, turn) {
  const done = stops.findLast((stop) => stop.ends <= turn), next = stops.find((stop) => stop.ends > turn);
  const trouble = !next && { breakdown: "broken down", halt: "cut off" }[done?.noun];
  const { load, wheelchairs: inWheelchairs } = done && !trouble ? done : { load: 0, wheelchairs: 0 }; // its groups then count as waiting or lost
  const there = { group: "boarding", shelter: "unloading at" }[next?.noun] ?? "standing, in a";
  const verb = turn < ready ? "not yet ready; it will go to" : turn < next?.arrives ? "to" : there;
  const ended = trouble ? `${trouble}; its last stop is the` : "done, at";
  return {
    load: seats === null ? String(load) : `${load}/${seats + wheelchairs}`,
    seated: load - inWheelchairs,
    inWheelchairs,
    trouble,
    doing: next ? `${verb} ${next.title}` : done ? `${ended} ${done.title}` : stranded ? "stranded, as no open road leads to a usable shelter" : "stays",
    leg: next && turn >= ready && [done?.ends ?? 0, next.ends],
  };
}

function groupStory(film, group) {
  const at = (words, turn) => (turn ?? null) !== null && `${words} ${turn < 0 ? "before the start" : clockOf(film, turn)}`;
  const parts = [
    headCount(group),
    group.priority > 1 && `priority ${group.priority}`,
    at("earliest pickup", group.earliest),
    at("deadline", group.deadline),
    group.fire && `set by the fire '${group.fire}'`,
    ...group.rides.flatMap(({ truck, pickup, ends, end }) => [at(`picked up by truck ${truck} at`, pickup), at(RIDE_ENDS[end], ends)]),
    group.reason && `${film.no_plan ? "cannot be saved" : "left behind"}: ${group.reason}`,
  ];
  return `${group.title}: ${parts.filter(Boolean).join(", ")}`;
}

function truckStory(film, truck, turn) {
  const { seated, inWheelchairs, doing, trouble } = truckState(truck, turn);
  if (trouble) return `${truck.title}: ${doing}`;
  const parts = [
    truck.seats === null ? `${seated} ${truck.wheelchairs ? "seated" : "aboard"}` : `${seated}/${truck.seats} seats taken`,
    truck.wheelchairs && `${inWheelchairs}/${truck.wheelchairs} wheelchair places taken`,
    truck.ready && `ready at ${clockOf(film, truck.ready)}`,
    doing,
  ];
  return `${truck.title}: ${parts.filter(Boolean).join(", ")}`;
}

// Each unloading at a shelter, with all that it has received by then.
function intakeOf(film, shelter) {
  const stops = film.trucks.flatMap((truck) => truck.stops).filter(({ noun, number, people }) => noun === "shelter" && number === shelter && people);
  let received = 0;
  return stops.sort((one, two) => one.ends - two.ends).map(({ ends, people }) => ({ ends, received: (received += people) }));
}
