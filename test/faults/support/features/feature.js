/** A part of the product that a world can use: what people do with it, what can go wrong with it, and its promises. */
export class Feature {
  /** What people can do besides the usual, by name. Each gets the person and their task. */
  acts = {};

  constructor(world) {
    this.world = world;
  }

  /** An act is drawn as often as it is listed. */
  get drawnActs() {
    return Object.keys(this.acts);
  }

  /** Before the repository is made and anyone works. */
  async furnish() {}

  /** What the agent writes in a turn, besides the file of that mark. */
  writeInTurn(_folder, _mark) {}

  /** A fault of its own, between two kills of the server. */
  async disturb(_random) {}

  /** Ends the faults that are still going on. */
  async calm() {}

  /** Does what people would do about its faults, once they have stopped working. */
  async repair() {}

  /** Holds the server to its promises, once all tasks are at rest. */
  async verify() {}

  /** Ends the programs that it started, after the server has stopped. */
  async stop() {}
}
