import { afterAll } from 'vitest';
import { planKills } from './support/kill-plan.js';
import { killAtWork } from './support/kills.js';
import { killRaces } from './support/races.js';
import { randomFor, seed } from './support/random.js';
import { test } from './support/recording.js';
import { World } from './support/world.js';

const SMOKE = ['sandbox on embedded', 'github on PostgreSQL'];

const survived = [];

for (const run of planKills()) {
  const { name, kind, features, database, kills } = run;
  const tags = SMOKE.includes(`${kind} on ${database}`) ? ['smoke'] : [];
  test(name, { tags }, async ({ scratch }) => {
    const random = randomFor(name);
    if (kind === 'races') await killRaces(scratch, database, kills, random);
    else await killAtWork(await World.start(scratch, database, { name, features }), kills, random);
    survived.push(run);
  });
}

afterAll(() => {
  const totals = {};
  for (const { kind, database, kills } of survived) {
    totals[kind] ??= {};
    totals[kind][database] = (totals[kind][database] ?? 0) + kills;
  }
  console.table(totals);
  console.log(`SEED=${seed}: ${survived.reduce((sum, { kills }) => sum + kills, 0)} kills in runs that passed`);
});
