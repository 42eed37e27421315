import { beforeAll, expect, test } from 'vitest';
import { readSampleLines, releases } from './support/samples.js';
import { readSurface } from './support/surface.js';
import { surfaceBreaks } from './support/surface-breaks.js';

let surface;
beforeAll(() => {
  surface = readSurface();
});

test.for(releases)('no command, route, procedure, tool or field of release %s is gone or narrower', (release) => {
  expect(surfaceBreaks(readSampleLines(release, 'surface.jsonl'), surface)).toEqual([]);
});

test('every procedure and tool has an output type, without which its fields could not be guarded', () => {
  const isUntyped = ({ output }) => !output || Object.keys(output).length === 0;
  const untyped = surface.filter(({ name }) => /^procedure | tool /.test(name)).filter(isUntyped);
  expect(untyped.map(({ name }) => name)).toEqual([]);
});
