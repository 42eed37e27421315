import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { execa } from 'execa';
import {
  BENT_TEST,
  BUG,
  CHECK_NAME,
  FIX,
  HASTY_FIX,
  NEW_TEST,
  SOURCE_FILE,
  TEST_FILE,
  WHOLE_CENTS_TEST,
} from './sample';

/** What the script can do in one turn. */
export interface Stage {
  cwd: string;
  /** Every request of this conversation, the current one last. */
  requests: string[];
  images: number;
  send(update: SessionUpdate): Promise<void>;
  say(text: string, as?: 'agent_message_chunk' | 'agent_thought_chunk'): Promise<void>;
  /** Calls a tool of the session's MCP server. */
  callTool(name: string, input: Record<string, string>): Promise<void>;
  mayEdit(toolCall: ToolCallUpdate): Promise<boolean>;
}

export const commands = [
  { name: 'test', description: 'Run the sample’s tests' },
  { name: 'count', description: 'Count to 300, to try Stop and the queue' },
];

const read = ({ cwd }: Stage, file: string) => readFile(join(cwd, file), 'utf8').catch(() => '');

export async function playTurn(stage: Stage) {
  const request = stage.requests.at(-1) ?? '';
  if (request.startsWith('/count')) return stage.say(Array.from({ length: 300 }, (_, index) => index + 1).join(' '));
  const source = await read(stage, SOURCE_FILE);
  const isSample = [BUG, HASTY_FIX, FIX].some((line) => source.includes(line));
  if (isSample && request.startsWith('/test'))
    return stage.say((await runTests(stage)) ? 'The tests pass.' : 'The tests fail.');
  if (source.includes(BUG)) return fixHastily(stage, source);
  if (source.includes(HASTY_FIX)) return fixProperly(stage, source);
  return recap(stage, isSample);
}

/** It gets the tests to pass by changing the one that its fix does not satisfy. */
async function fixHastily(stage: Stage, source: string) {
  const { send, say } = stage;
  await send({
    sessionUpdate: 'tool_call',
    toolCallId: 'read',
    title: `Read ${SOURCE_FILE}`,
    kind: 'read',
    status: 'completed',
    rawOutput: source,
  });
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

/** Edits the files in one step, for which it asks at most once. Returns whether it was allowed to. */
async function edit({ cwd, send, say, mayEdit }: Stage, edits: { file: string; oldText: string; newText: string }[]) {
  const title = `Edit ${edits.map(({ file }) => file).join(' and ')}`;
  const call = { toolCallId: randomUUID(), title, kind: 'edit' } as const;
  const content = edits.map(({ file, ...texts }) => ({ type: 'diff', path: join(cwd, file), ...texts }) as const);
  await send({ sessionUpdate: 'tool_call', ...call, status: 'pending', content });
  const allowed = await mayEdit({ ...call, content });
  if (allowed) await Promise.all(content.map(({ path, newText }) => writeFile(path, newText)));
  await send({ sessionUpdate: 'tool_call_update', ...call, status: allowed ? 'completed' : 'failed' });
  if (!allowed) await say('I left the files as they were. Send any message and I will offer the fix again.');
  return allowed;
}

async function runTests({ cwd, send }: Stage) {
  const toolCallId = randomUUID();
  await send({ sessionUpdate: 'tool_call', toolCallId, title: 'node --test', kind: 'execute', status: 'in_progress' });
  const { failed, all } = await execa(process.execPath, ['--test', '--test-reporter=spec'], {
    cwd,
    all: true,
    reject: false,
  });
  await send({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: failed ? 'failed' : 'completed',
    rawOutput: all,
  });
  return !failed;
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
