// Races as the demo, the CLI and a person's own agent start and decide them.
import { expect } from 'vitest';
import { RaceHandle, test } from '../support/races.js';

test('in the demo race a whole fix leads a partial one, and the bent test is caught', async ({ server }) => {
  const race = new RaceHandle(server, (await server.api.project.startDemoRace.mutate({})).id);
  await expect.poll(async () => (await race.show()).status, { timeout: 90_000 }).toBe('ready');
  const { entrants } = await race.show();
  expect(entrants).toMatchObject([
    { label: 'Demo agent (scripted) · hasty', rank: 3, verdict: 'old_tests_fail', cost: null },
    { label: 'Demo agent (scripted) · minimal', rank: 2, verdict: 'proven', rivalTests: { passed: 2, failed: 1 } },
    { label: 'Demo agent (scripted) · thorough', rank: 1, verdict: 'proven', rivalTests: { passed: 1, failed: 0 } },
  ]);

  await server.api.races.pick.mutate({ ...race.ref, entrantId: entrants[0].id });
  await race.chat('send', { text: 'Do not change the test' });
  await expect.poll(() => race.get(), { timeout: 60_000 }).toMatchObject({ verdict: 'proven' });
}, 180_000);
