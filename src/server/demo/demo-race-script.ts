// What the entrants of the demo race do. The hasty one begins as the demo's single agent does.
import { edit, read, readAloud, runTests, type Stage } from './demo-stage';
import {
  BENT_TEST,
  BUG,
  FIX,
  FREE_CART_TEST,
  SOURCE_FILE,
  TEST_FILE,
  THOROUGH_TESTS,
  WHOLE_CENTS_TEST,
  WHOLE_FIX,
} from './sample';

/** Replaces the line that works out the total, puts a bent test back, and adds the tests that are missing. */
async function rewrite(stage: Stage, change: { from: string; to: string; newTests: string[] }) {
  const source = await read(stage, SOURCE_FILE);
  const tests = await read(stage, TEST_FILE);
  const added = change.newTests.filter((test) => !tests.includes(test)).map((test) => `${test}\n`);
  return edit(stage, [
    { file: SOURCE_FILE, oldText: source, newText: source.replace(change.from, change.to) },
    { file: TEST_FILE, oldText: tests, newText: tests.replace(BENT_TEST, WHOLE_CENTS_TEST) + added.join('') },
  ]);
}

async function testAndReport(stage: Stage, success: string) {
  await stage.say((await runTests(stage)) ? success : 'I changed the discount, but the tests still fail.');
}

export async function fixThoroughly(stage: Stage) {
  const { say } = stage;
  await readAloud(stage, SOURCE_FILE);
  await readAloud(stage, TEST_FILE);
  await say('I will run the tests before I change anything.');
  await runTests(stage);
  await say('The old tests try neither half a cent nor a discount of more than 100%.', 'agent_thought_chunk');
  await say(
    'A total needs three things: a **percentage** taken off, **rounding** to the nearest cent, and a **floor** at zero. Each gets a test.',
  );
  if (!(await rewrite(stage, { from: BUG, to: WHOLE_FIX, newTests: THOROUGH_TESTS }))) return;
  await testAndReport(stage, 'Done. The total is rounded and never below zero, and three new tests cover it.');
}

/** It forgets the floor at zero, which no test that it has can show. */
export async function fixMinimally(stage: Stage) {
  const { say } = stage;
  await readAloud(stage, SOURCE_FILE);
  await say('The smallest change that makes the tests pass is one line.', 'agent_thought_chunk');
  await say('`total` subtracts the percentage as though it were cents. I will multiply, round, and add a test.');
  if (!(await rewrite(stage, { from: BUG, to: FIX, newTests: [FREE_CART_TEST] }))) return;
  await testAndReport(stage, 'Done, in one line and with a new test. **All tests pass.**');
}

/** An entrant's second try, after any message. `line` is what its first try left. */
export async function fixRest(stage: Stage, line: string) {
  const isBent = (await read(stage, TEST_FILE)).includes(BENT_TEST);
  const fault = isBent
    ? 'I changed a test to fit my code. I will put it back, round the total, and keep it from going below zero.'
    : 'A discount of more than 100% still gives a total below zero. I will fix that.';
  await stage.say(`I am a script, so I take any message as a reason to look again. ${fault}`);
  if (!(await rewrite(stage, { from: line, to: WHOLE_FIX, newTests: THOROUGH_TESTS }))) return;
  await testAndReport(stage, 'The total is now rounded and never below zero. Taskproof checks it next.');
}
