import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { execa } from 'execa';

/** What the script can do in one turn. */
export interface Stage {
  cwd: string;
  model: string;
  /** Every request of this conversation, the current one last. */
  requests: string[];
  images: number;
  send(update: SessionUpdate): Promise<void>;
  say(text: string, as?: 'agent_message_chunk' | 'agent_thought_chunk'): Promise<void>;
  /** Calls a tool of the session's MCP server. */
  callTool(name: string, input: Record<string, string>): Promise<void>;
  mayEdit(toolCall: ToolCallUpdate): Promise<boolean>;
}

export const read = ({ cwd }: Stage, file: string) => readFile(join(cwd, file), 'utf8').catch(() => '');

/** Reads a file where the chat shows it. */
export async function readAloud(stage: Stage, file: string) {
  const text = await read(stage, file);
  const call = { toolCallId: randomUUID(), title: `Read ${file}`, kind: 'read' } as const;
  await stage.send({ sessionUpdate: 'tool_call', ...call, status: 'completed', rawOutput: text });
  return text;
}

/** Edits the files in one step, for which it asks at most once. Returns whether it was allowed to. */
export async function edit(
  { cwd, send, say, mayEdit }: Stage,
  edits: { file: string; oldText: string; newText: string }[],
) {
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

export async function runTests({ cwd, send }: Stage) {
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
