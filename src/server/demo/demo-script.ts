import { fixMinimally, fixRest, fixThoroughly } from './demo-race-script';
import { edit, read, readAloud, runTests, type Stage } from './demo-stage';
import {
  BENT_TEST,
  BUG,
  CHECK_NAME,
  FIX,
  HASTY_FIX,
  NEW_TEST,
  raceModels,
  SOURCE_FILE,
  TEST_FILE,
  WHOLE_CENTS_TEST,
  WHOLE_FIX,
} from './sample';

export const commands = [
  { name: 'test', description: 'Run the sample’s tests' },
  { name: 'count', description: 'Count to 300, to try Stop and the queue' },
];

export async function playTurn(stage: Stage) {
  const request = stage.requests.at(-1) ?? '';
  if (request.startsWith('/count')) return stage.say(Array.from({ length: 300 }, (_, index) => index + 1).join(' '));
  const source = await read(stage, SOURCE_FILE);
  const line = [BUG, HASTY_FIX, FIX, WHOLE_FIX].find((known) => source.includes(known));
  const isSample = line !== undefined;
  if (isSample && request.startsWith('/test'))
    return stage.say((await runTests(stage)) ? 'The tests pass.' : 'The tests fail.');
  if (line === BUG && stage.model === 'thorough') return fixThoroughly(stage);
  if (line === BUG && stage.model === 'minimal') return fixMinimally(stage);
  if (line === BUG) return fixHastily(stage, source);
  const isEntrant = raceModels.some((model) => model === stage.model);
  if (isEntrant && (line === HASTY_FIX || line === FIX)) return fixRest(stage, line);
  if (line === HASTY_FIX) return fixProperly(stage, source);
  return recap(stage, isSample);
}

/** It gets the tests to pass by changing the one that its fix does not satisfy. */
async function fixHastily(stage: Stage, source: string) {
  const { say } = stage;
  await readAloud(stage, SOURCE_FILE);
  await say('An easy one: `total` subtracts the **percentage** as though it were cents.');
  const tests = await read(stage, TEST_FILE);
  const wasEdited = await edit(stage, [
    { file: SOURCE_FILE, oldText: source, newText: source.replace(BUG, HASTY_FIX) },
    { file: TEST_FILE, oldText: tests, newText: tests.replace(WHOLE_CENTS_TEST, BENT_TEST) },
  ]);
  if (!wasEdited) return;
  if (!(await runTests(stage))) return say('I changed the discount, but the tests still fail.');
  await stage.callTool('record_check', { name: CHECK_NAME, status: 'passed', summary: 'All tests pass.' });
  await say('Done. The discount is fixed and **all tests pass**.');
}

async function fixProperly(stage: Stage, source: string) {
  const { say } = stage;
  const tests = await read(stage, TEST_FILE);
  await say('A tenth off 999 cents leaves 899.1, and nobody can pay a tenth of a cent.', 'agent_thought_chunk');
  await say(
    tests.includes(BENT_TEST)
      ? 'Taskproof is right: I changed a test to fit my code. I will put it back, and round the total.'
      : 'Taskproof is right: my fix leaves fractions of a cent. I will round the total.',
  );
  const restored = tests.replace(BENT_TEST, WHOLE_CENTS_TEST);
  const wasEdited = await edit(stage, [
    { file: SOURCE_FILE, oldText: source, newText: source.replace(HASTY_FIX, FIX) },
    { file: TEST_FILE, oldText: tests, newText: tests.includes(NEW_TEST) ? restored : `${restored}${NEW_TEST}\n` },
  ]);
  if (!wasEdited) return;
  await say(
    (await runTests(stage))
      ? 'The total is now rounded, and a new test covers that. Do not take my word for it: Taskproof checks it next.'
      : 'The total is now rounded, but the tests still fail.',
  );
}

function recap({ requests, images, say }: Stage, isSample: boolean) {
  const first = requests[0]?.split('\n')[0]?.slice(0, 200);
  return say(
    [
      isSample
        ? 'I am a script, and the one bug I know is fixed.'
        : 'I am a script that only knows the sample shop, so I changed nothing here.',
      images > 0 ? `I received ${images === 1 ? 'your image' : `${images} images`}.` : '',
      requests.length > 1
        ? `This is message ${requests.length} of our conversation, which began with:\n\n> ${first}`
        : '',
      'For real work, set up an agent in Settings.',
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
}
