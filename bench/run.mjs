// Runs the named benchmarks, or all, and prints the tables of docs/performance.md, which has the methods.
import { Program } from '../test/support/program.js';
import { Scratch } from '../test/support/scratch.js';
import { TABLE_HEAD, time } from './measure.mjs';

const NAMES = [
  'workspaces',
  'attention',
  'runs',
  'usage',
  'streaming',
  'resume',
  'opening',
  'changes',
  'scripts',
  'search',
  'typing',
  'load',
  'floods',
  'sandbox',
  'capacity',
  'forges',
  'races',
  'proof',
  'runners',
  'many-runners',
];

// Figures are of the server as people start it.
Program.tuning = { flags: [], env: {} };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !NAMES.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${NAMES.join(', ')}.`);
  process.exit(2);
}

for (const name of asked.length > 0 ? asked : NAMES) {
  const { default: measure } = await import(`./${name}.mjs`);
  const scratch = new Scratch();
  const ms = await time(async () => {
    try {
      console.log([`\n${name}\n`, TABLE_HEAD, ...(await measure(scratch))].join('\n'));
    } catch (error) {
      console.error(`\n${name} failed:`, error);
      process.exitCode = 1;
    } finally {
      await scratch.remove();
    }
  });
  console.error(`(${Math.round(ms / 1000)} s)`);
}
