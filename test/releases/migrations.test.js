import { expect, test } from 'vitest';
import { readMigrations } from './support/migrations.js';
import { readSample, releases } from './support/samples.js';

test.for(releases)('the migrations of release %s are unchanged, and still come first', (release) => {
  const released = readSample(release, 'migrations.json');
  const wayOut = 'Servers refuse a database whose migrations differ. Undo the edit, and add a new migration';
  expect(readMigrations().slice(0, released.length), wayOut).toEqual(released);
});
