import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { execa } from 'execa';
import { BUG, FIX, SOURCE_FILE } from './sample';

/** What the script can do in one turn. */
export interface Stage {
  cwd: string;
  /** Every request of this conversation, the current one last. */
  requests: string[];
  images: number;
  send(update: SessionUpdate): Promise<void>;
  say(text: string, as?: 'agent_message_chunk' | 'agent_thought_chunk'): Promise<void>;
  mayEdit(toolCall: ToolCallUpdate): Promise<boolean>;
}

export const commands = [
  { name: 'test', description: 'Run the sample’s tests' },
  { name: 'count', description: 'Count to 300, to try Stop and the queue' },
];

export async function playTurn(stage: Stage) {
  const request = stage.requests.at(-1) ?? '';
  if (request.startsWith('/count')) return stage.say(Array.from({ length: 300 }, (_, index) => index + 1).join(' '));
  const source = await readFile(join(stage.cwd, SOURCE_FILE), 'utf8').catch(() => '');
  const isSample = source.includes(BUG) || source.includes(FIX);
  if (isSample && request.startsWith('/test'))
    return stage.say((await runTests(stage)) ? 'The tests pass.' : 'The tests fail.');
  if (source.includes(BUG)) return fixTheBug(stage, source);
  return recap(stage, isSample);
}

async function fixTheBug(stage: Stage, source: string) {
  const { send, say } = stage;
  const steps = ['Read the cart and run its tests', 'Fix the discount', 'Run the tests again'];
  const plan = (done: number) =>
    send({
      sessionUpdate: 'plan',
      entries: steps.map((content, index) => {
        const status = index < done ? 'completed' : index === done ? 'in_progress' : 'pending';
        return { content, priority: 'medium', status };
      }),
    });

  await say(
    'Ten cents instead of a tenth: the percentage is probably being subtracted as if it were an amount.',
    'agent_thought_chunk',
  );
  await plan(0);
  await send({
    sessionUpdate: 'tool_call',
    toolCallId: 'read',
    title: `Read ${SOURCE_FILE}`,
    kind: 'read',
    status: 'completed',
    rawOutput: source,
  });
  await runTests(stage, 'before');
  await plan(1);
  await say('Found it. `total` subtracts the **percentage** from the subtotal as though it were cents.');

  const path = join(stage.cwd, SOURCE_FILE);
  const fixed = source.replace(BUG, FIX);
  const edit = { toolCallId: 'edit', title: `Edit ${SOURCE_FILE}`, kind: 'edit' } as const;
  const content = [{ type: 'diff', path, oldText: source, newText: fixed } as const];
  await send({ sessionUpdate: 'tool_call', ...edit, status: 'pending', content });
  const allowed = await stage.mayEdit({ ...edit, content });
  if (allowed) await writeFile(path, fixed);
  await send({ sessionUpdate: 'tool_call_update', ...edit, status: allowed ? 'completed' : 'failed' });
  if (!allowed) return say('I left the file as it was. Send any message and I will offer the fix again.');

  await plan(2);
  const passed = await runTests(stage, 'after');
  await plan(3);
  await say(
    `The discount is now a share of the subtotal, rounded to a whole cent:\n\n\`\`\`js\n${FIX}\n\`\`\`\n\n` +
      (passed
        ? 'Both tests pass. Look over the change, then move the task to **Done**.'
        : 'The tests still fail, though.'),
  );
}

async function runTests({ cwd, send }: Stage, toolCallId = 'test') {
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
