// A stage whose map keeps its place and its zoom when an exit opens or closes.

export class SteadyStage extends Stage {
  needsRoomOn() {
    return this.film.exits?.length > 0;
  }
}
