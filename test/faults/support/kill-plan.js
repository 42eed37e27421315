import { CleanChecks } from './features/clean-checks.js';
import { Forge } from './features/forge.js';
import { Runners } from './features/runners.js';
import { Sandbox } from './features/sandbox.js';
import { databases, rounds } from './world.js';

const onForge = (kind) => (world) => [new CleanChecks(world), new Forge(world, kind)];

/** What the server is doing when it is killed. `share` is of all kills. Races have a script of their own. */
const KINDS = {
  plain: { share: 10, features: () => [] },
  sandbox: { share: 15, features: (world) => [new Sandbox(world), new CleanChecks(world)] },
  checks: { share: 15, features: (world) => [new CleanChecks(world)] },
  github: { share: 7, features: onForge('github') },
  gitlab: { share: 6, features: onForge('gitlab') },
  gitea: { share: 7, features: onForge('gitea') },
  runners: { share: 30, features: (world) => [new Runners(world), new CleanChecks(world)] },
  races: { share: 10 },
};

/** A failure is then quicker to repeat, and leaves less to read. */
const MOST_KILLS_A_RUN = 50;

function chosenKinds() {
  const names = process.env.KINDS?.split(',') ?? Object.keys(KINDS);
  const unknown = names.find((name) => !Object.hasOwn(KINDS, name));
  if (unknown !== undefined) throw new Error(`KINDS has "${unknown}". There are: ${Object.keys(KINDS).join(', ')}.`);
  return names;
}

/** Whole numbers in proportion to the shares, which add up to the total. */
function divide(total, shares) {
  const upTo = (end) => shares.slice(0, end).reduce((sum, share) => sum + share, 0);
  const boundary = (end) => Math.round((total * upTo(end)) / upTo(shares.length));
  return shares.map((_, index) => boundary(index + 1) - boundary(index));
}

/** Each run is a new server with new data: `{ name, kind, features, database, kills }`. */
export function planKills() {
  const cases = chosenKinds().flatMap((kind) => databases.map((database) => ({ kind, database, ...KINDS[kind] })));
  const total = Number(process.env.KILLS ?? rounds({ short: 5 * cases.length, long: 1000 }));
  if (!Number.isInteger(total) || total < 1) throw new Error('KILLS must be a whole number above 0.');
  const shares = cases.map(({ share }) => rounds({ short: 1, long: share }));
  return divide(total, shares).flatMap((killsOfCase, index) => {
    const { kind, database, features } = cases[index];
    const runs = Array(Math.ceil(killsOfCase / MOST_KILLS_A_RUN)).fill(1);
    return divide(killsOfCase, runs).map((kills, run) => {
      return { name: `${kind} on ${database}, run ${run + 1}: ${kills} kills`, kind, features, database, kills };
    });
  });
}
