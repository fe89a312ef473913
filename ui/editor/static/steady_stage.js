// A stage whose map keeps its place and its zoom when an exit opens or closes.

import { SIDES } from "./exits.js";

export class SteadyStage extends Stage {
  boxAround(width, height, margin) {
    return super.boxAround.call({ film: { exits: this.film.exits?.length ? SIDES.map((side) => [side, null]) : [] } }, width, height, margin);
  }
}
