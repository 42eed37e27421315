import { readFileSync } from 'node:fs';

const CLOCK_TICK_MS = 10;

export const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.floor(samples.length * share)];
export const median = (samples) => percentile(samples, 0.5);
export const range = (count) => Array.from({ length: count }, (_, index) => index);

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each side's figures. They take turns, so that a slow moment of the machine falls on all. */
export async function inTurns(rounds, ...sides) {
  const samples = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) samples[index].push(await side());
  }
  return samples.map(median);
}

/** Of all its threads, and none of its children. */
export function cpuMsOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}

export const megabytesOf = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export const figure = (value, unit = 'ms') =>
  `${value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

export const TABLE_HEAD = '| Work | Taskproof | Beside | Ratio | Target |\n| --- | --- | --- | --- | --- |';

/** A row of docs/performance.md. A target in words is left for the reader to judge. */
export function row(work, ours, [baseline, theirs], target, unit = 'ms') {
  const ratio = ours / theirs;
  const verdict = ratio > target ? ', not met' : '';
  return `| ${work} | ${figure(ours, unit)} | ${baseline}, ${figure(theirs, unit)} | ${ratio.toFixed(2)} | ${target}${verdict} |`;
}

/** A count that is not its target fails the benchmark. */
export function countRow(work, count, target) {
  if (count !== target) process.exitCode = 1;
  return `| ${work} | ${count} | | | ${target}${count === target ? '' : ', not met'} |`;
}

/** Monotonic, and the same in every process of the machine. */
export const clockMs = () => Number(process.hrtime.bigint() / 1000n) / 1000;
