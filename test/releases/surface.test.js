import { beforeAll, expect, test } from 'vitest';
import { readSampleLines, releases } from './support/samples.js';
import { readSurface } from './support/surface.js';
import { surfaceBreaks } from './support/surface-breaks.js';

/**
 * Reported differences that break no program, such as a rewritten pattern that takes more. Each is the reported line,
 * with the reason in a comment.
 */
const HARMLESS = [
  // These refuse only `hidden`, a field that release 0.1.0 did not have.
  'procedure schedules.create: input.checks has a new refinement',
  'operator tool task_create: input.checks has a new refinement',
  'operator tool board_task_create: input.checks has a new refinement',
];

let surface;
beforeAll(() => {
  surface = readSurface();
});

test.for(releases)('no command, route, procedure, tool or field of release %s is gone or narrower', (release) => {
  const breaks = surfaceBreaks(readSampleLines(release, 'surface.jsonl'), surface);
  expect(breaks.filter((line) => !HARMLESS.includes(line))).toEqual([]);
});

test('every procedure and tool has an output type, without which its fields could not be guarded', () => {
  const isUntyped = ({ output }) => !output || Object.keys(output).length === 0;
  const untyped = surface.filter(({ name }) => /^procedure | tool /.test(name)).filter(isUntyped);
  expect(untyped.map(({ name }) => name)).toEqual([]);
});
