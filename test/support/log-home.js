// Runs the log readers as an import does, without a server.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { addTokens, noTokens } from '@/domain/usage';
import { findLogs, guess, inOrder, logsToRead, readLogs, tidyCheckpoints } from '@/server/usage/logs/scan';
import { Scratch, writeFiles } from './scratch.js';

/** A home folder, and what has been counted in it so far. */
export class Home {
  counted = new Map();
  env = {};

  constructor(path) {
    this.path = path;
    this.checkpointFolder = join(path, 'checkpoints', randomUUID());
  }

  read(files = {}) {
    writeFiles(this.path, files);
    const locations = { environments: [{ HOME: this.path, ...this.env }], checkpointFolder: this.checkpointFolder };
    const { logs, problems } = findLogs(locations);
    const changed = logsToRead(logs, this.counted);
    tidyCheckpoints(locations, logs);
    this.problems = problems;
    const ordered = inOrder(changed);
    const known = new Map([...this.counted].map(([key, { tally }]) => [key, tally]));
    const results = [...readLogs(ordered, known, () => undefined)];
    // Every case also shows that guesses, as other threads make them, and checkpoints change nothing.
    expect([...readLogs(ordered, known, (index) => guess(ordered[index], known.get(ordered[index].key)))]).toEqual(
      results,
    );
    for (const result of results) {
      if (result.key) this.counted.set(result.key, result);
      else problems.push(result);
    }
    return this;
  }

  logs = (sessionId) =>
    [...this.counted.values()].filter(({ session }) => !sessionId || session?.providerId === sessionId);
  rollups = (sessionId) =>
    this.logs(sessionId).flatMap(({ tally }) => [...tally.sealed.rollups, ...tally.current.rollups]);
  total = (sessionId) =>
    this.rollups(sessionId)
      .map((row) => row.tokens)
      .reduce(addTokens, noTokens);
  cost = () => this.rollups().reduce((sum, { cost }) => sum + cost, 0);
  sessions = () => [...new Set(this.logs().flatMap(({ session }) => session?.providerId ?? []))].sort();
  malformed = () => this.logs().reduce((sum, { malformedLines }) => sum + malformedLines, 0);
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async home({}, use) {
    const scratch = new Scratch();
    await use(new Home(scratch.root));
    await scratch.remove();
  },
});
