"use strict";
// A wildfire's team on the map: its line, its tracks and its agents, with a button to follow each.

const AGENT_SHAPES = {
  worker: "M-36 0a36 36 0 1 0 72 0a36 36 0 1 0-72 0z",
  leader: "M0-62L54 34H-54z",
  casualty: "M-44-24l20-20 24 24 24-24 20 20-24 24 24 24-20 20-24-24-24 24-20-20 24-24z",
};
const agentSymbol = (role) => keySymbol(svgElement("g", { class: `agent ${role}` }, svgElement("path", { d: AGENT_SHAPES[role] })));

function roleOn(frame, { leads_on, dies_on }) {
  if (frame >= (dies_on ?? Infinity)) return "casualty";
  return frame >= (leads_on ?? Infinity) ? "leader" : "worker";
}

class FireTeam {
  followed = null;

  constructor(map, { agents, line, colours }) {
    this.map = map;
    this.agents = agents;
    this.line = line;
    this.colours = colours;
    this.halos = map.stroke("track-halo", "white");
    this.tracks = map.stroke("tracks", colours.track);
    this.followedTrack = map.stroke("route", colours.track);
    this.lineEdge = map.stroke("line-edge", "black");
    this.built = map.stroke("fire-line", colours.line);
    this.built.style.fill = colours.line;
    this.pins = agents.map(({ number, track }) => map.pin("agent", track[0].slice(1), svgElement("path"), svgElement("text", {}, String(number))));
    this.buttons = agents.map((agent) => element("button", { type: "button", ariaPressed: false, onclick: () => this.follow(agent) }, String(agent.number)));
    this.whereabouts = element("p", { className: "whereabouts" });
  }

  get keyEntries() {
    const { agents, line, colours } = this;
    return [
      line.length > 0 && [swatch(colours.line), "line"], [keyStroke("tracks", colours.track), "track"],
      [agentSymbol("leader"), "leader"], [agentSymbol("worker"), "worker"],
      agents.some(({ dies_on }) => dies_on !== null) && [agentSymbol("casualty"), "casualty"],
    ];
  }

  addPanel() {
    const showTracks = (isOn) => [this.halos, this.tracks].forEach((path) => (path.style.display = isOn ? "" : "none"));
    addPanel("Follow an agent", element("div", { className: "row agents" }, ...this.buttons), this.whereabouts,
      checkbox("Everyone's tracks", this.agents.length <= 16, showTracks));
  }

  follow(agent) {
    this.followed = this.followed === agent ? null : agent;
    this.buttons.forEach((button, at) => (button.ariaPressed = this.agents[at] === this.followed));
    this.show(this.frame);
  }

  show(frame) {
    const { map, agents } = this, cellsBy = (dated) => dated.filter(([from]) => from <= frame).map(([, row, column]) => [row, column]);
    const tracks = agents.map(({ track }) => cellsBy(track)), walked = tracks.map(through).join("");
    const built = cellsBy(this.line).map(([row, column]) => `M${column} ${row}h1v1h-1z`).join("");
    this.frame = frame;
    for (const path of [this.halos, this.tracks]) path.setAttribute("d", walked);
    for (const path of [this.lineEdge, this.built]) path.setAttribute("d", built);
    agents.forEach((agent, at) => {
      const role = roleOn(frame, agent), pin = this.pins[at];
      pin.setAttribute("class", `pin agent ${role}${agent === this.followed ? " followed" : ""}`);
      pin.querySelector("path").setAttribute("d", AGENT_SHAPES[role]);
      map.move(pin, tracks[at].at(-1));
      this.buttons[at].className = role;
      this.buttons[at].ariaLabel = `Follow agent ${agent.number}, ${role}`;
    });
    this.showFollowed(tracks[agents.indexOf(this.followed)]);
  }

  showFollowed(track) {
    const { map, followed } = this;
    this.followedTrack.setAttribute("d", through(track ?? []));
    this.whereabouts.textContent = track ? `Agent ${followed.number}: ${roleOn(this.frame, followed)}, at ${map.named(track.at(-1))}` : "";
    map.view.follow(track ? map.centre(track.at(-1)) : null);
  }
}
