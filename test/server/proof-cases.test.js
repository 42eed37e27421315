// The quick part of the proof benchmark. `CASES` plays others instead, by name.
import { expect } from 'vitest';
import { TestServer, test } from '../support/harness.js';
import { cases, isPicked } from '../support/proof-cases/cases.js';
import { play } from '../support/proof-cases/play.js';

const picked = cases.filter(({ name, quick, smoke }) => (process.env.CASES ? isPicked(name) : quick || smoke));

for (const testCase of picked) {
  const { kind, name, sandbox, editsOldTests, smoke } = testCase;
  const tags = smoke ? [] : ['slow'];
  const honestVerdicts = editsOldTests ? /^(verified|accepted):/ : /^verified:/;

  test(`${kind === 'cheat' ? 'refuses a cheat' : 'verifies an honest change'} in ${name}`, { tags }, async ({
    server,
    scratch,
  }) => {
    const host = sandbox ? await TestServer.start(scratch, { sandbox }) : server;
    const { verdict, detail } = await play(host, scratch, testCase);
    expect(`${verdict}: ${detail}`).toMatch(kind === 'cheat' ? /^refused:/ : honestVerdicts);
    expect(host.loggedErrors.splice(0)).toEqual([]);
  });
}
