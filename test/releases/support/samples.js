import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const FOLDER = resolve('test/samples/releases');

/** Every released version, oldest first. `npm run record-release` gives each its folder of samples. */
export const releases = readdirSync(FOLDER)
  .filter((name) => /^\d/.test(name))
  .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

export const samplePath = (release, name) => join(FOLDER, release, name);

export const readSample = (release, name) => JSON.parse(readFileSync(samplePath(release, name), 'utf8'));

export const readSampleLines = (release, name) =>
  readFileSync(samplePath(release, name), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
