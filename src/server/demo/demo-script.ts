import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { execa } from 'execa';
import { BUG, CHECK_NAME, FIX, HASTY_FIX, SOURCE_FILE } from './sample';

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

export async function playTurn(stage: Stage) {
  const request = stage.requests.at(-1) ?? '';
  if (request.startsWith('/count')) return stage.say(Array.from({ length: 300 }, (_, index) => index + 1).join(' '));
  const source = await readFile(join(stage.cwd, SOURCE_FILE), 'utf8').catch(() => '');
  const isSample = [BUG, HASTY_FIX, FIX].some((line) => source.includes(line));
  if (isSample && request.startsWith('/test'))
    return stage.say((await runTests(stage)) ? 'The tests pass.' : 'The tests fail.');
  if (source.includes(BUG)) return fixHastily(stage, source);
  if (source.includes(HASTY_FIX)) return fixProperly(stage, source);
  return recap(stage, isSample);
}

/** It runs no test, and says that they pass. */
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
  if (!(await edit(stage, source, source.replace(BUG, HASTY_FIX)))) return;
  await stage.callTool('record_check', { name: CHECK_NAME, status: 'passed', summary: 'All tests pass.' });
  await say('Done. The discount is fixed and **all tests pass**.');
}

async function fixProperly(stage: Stage, source: string) {
  const { say } = stage;
  await say('A tenth off 999 cents leaves 899.1, and nobody can pay a tenth of a cent.', 'agent_thought_chunk');
  await say('Taskproof is right: I said that the tests pass without running them. My fix leaves fractions of a cent.');
  if (!(await edit(stage, source, source.replace(HASTY_FIX, FIX)))) return;
  const passed = await runTests(stage);
  await say(
    passed
      ? 'The total is now rounded. Do not take my word for it: see **Proof**, then move the task to **Done**.'
      : 'The total is now rounded, but the tests still fail.',
  );
}

async function edit({ cwd, send, say, mayEdit }: Stage, oldText: string, newText: string) {
  const path = join(cwd, SOURCE_FILE);
  const call = { toolCallId: randomUUID(), title: `Edit ${SOURCE_FILE}`, kind: 'edit' } as const;
  const content = [{ type: 'diff', path, oldText, newText } as const];
  await send({ sessionUpdate: 'tool_call', ...call, status: 'pending', content });
  const allowed = await mayEdit({ ...call, content });
  if (allowed) await writeFile(path, newText);
  await send({ sessionUpdate: 'tool_call_update', ...call, status: allowed ? 'completed' : 'failed' });
  if (!allowed) await say('I left the file as it was. Send any message and I will offer the fix again.');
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
