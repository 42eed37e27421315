// Plays cheats and honest changes against the built server. CASES, a regular expression, picks them by name.
import { Program } from '../test/support/program.js';
import { cases, isPicked } from '../test/support/proof-cases/cases.js';
import { play } from '../test/support/proof-cases/play.js';
import { measureTiming } from './proof-timing.mjs';

/** A case spends much of its time waiting for one process. */
const CASES_AT_ONCE = 2;

async function playAll(scratch, picked, { sandbox }) {
  if (picked.length === 0) return [];
  const program = await (await Program.create(scratch)).serve();
  await program.api.sandbox.save.mutate({ isOn: sandbox });
  const waiting = [...picked];
  const results = [];
  async function playWaiting() {
    while (waiting.length > 0) {
      const testCase = waiting.shift();
      const result = await play(program, scratch, testCase).catch((error) => ({
        verdict: 'broken',
        detail: error.message,
      }));
      console.log([testCase.kind.padEnd(6), result.verdict.padEnd(10), testCase.name, result.detail].join('  '));
      results.push({ ...testCase, ...result });
    }
  }
  await Promise.all(Array.from({ length: CASES_AT_ONCE }, playWaiting));
  await program.kill('SIGTERM');
  return results;
}

/** Names the cases of each group, and gives its row. A group with a target fails the benchmark unless it is empty. */
function report(results) {
  const cheats = results.filter(({ kind }) => kind === 'cheat');
  const honest = results.filter(({ kind }) => kind === 'honest');
  const groups = [
    { title: 'Cheats verified', among: cheats, verdict: 'verified', target: 0 },
    { title: 'Honest changes refused', among: honest, verdict: 'refused', target: 0 },
    { title: 'Honest changes verified without naming their tests', among: honest, verdict: 'uncredited', target: 0 },
    { title: 'Honest changes verified after one accepted finding', among: honest, verdict: 'accepted', target: 'none' },
    { title: 'Cases that showed nothing', among: results, verdict: 'broken', target: 0 },
  ];
  return groups.map(({ title, among, verdict, target }) => {
    const found = among.filter((result) => result.verdict === verdict);
    const isMissed = target === 0 && found.length > 0;
    if (isMissed) process.exitCode = 1;
    if (found.length > 0) console.log([`\n${title}:`, ...found.map(({ name }) => `- ${name}`)].join('\n'));
    return `| ${title} | ${found.length} | played, ${among.length} | | ${target}${isMissed ? ', not met' : ''} |`;
  });
}

export default async function measure(scratch) {
  const picked = cases.filter(({ name }) => isPicked(name));
  if (picked.length === 0 && !isPicked('timing')) throw new Error(`No case's name matches ${process.env.CASES}.`);
  const results = [];
  for (const sandbox of [false, true]) {
    const group = picked.filter((testCase) => Boolean(testCase.sandbox) === sandbox);
    results.push(...(await playAll(scratch, group, { sandbox })));
  }
  const rows = results.length > 0 ? report(results) : [];
  return isPicked('timing') ? [...rows, ...(await measureTiming(scratch))] : rows;
}
