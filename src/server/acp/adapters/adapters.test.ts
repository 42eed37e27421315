import { RequestError, type RequestPermissionRequest, type SessionUpdate } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import { type AgentKind, builtInKinds } from '@/domain/agent';
import { failureInReply } from '../agent-failure';
import { adapterFor } from './adapter-for';
import type { Adapter } from './standard';

const NOW = new Date('2026-12-31T10:00:00Z');

function inTurn(kind: AgentKind, text = 'Do it') {
  const adapter = adapterFor(kind, { now: () => NOW, after: () => () => {} });
  adapter.beginTurn([{ type: 'text', text }]);
  return adapter;
}

const says = (text: string) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }) as const;
const thinks = (text: string): SessionUpdate => ({ ...says(text), sessionUpdate: 'agent_thought_chunk' });

const requestFor = (toolCall: Partial<RequestPermissionRequest['toolCall']>): RequestPermissionRequest => ({
  sessionId: 's',
  toolCall: { toolCallId: 'c', ...toolCall },
  options: [
    { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    { optionId: 'exit-plan-clear-auto', name: 'Yes, and clear the context', kind: 'allow_always' },
    { optionId: 'no', name: 'No', kind: 'reject_once' },
  ],
});

function endingOfError(adapter: Adapter, message: string, data?: unknown, code = -32603) {
  const failure = failureInReply(new RequestError(code, message, data));
  return failure && adapter.endingOfError(failure);
}

test.for(builtInKinds)('a turn in which %s only thinks has failed, unless it is a command’s', (kind) => {
  const endings = ['Do it', '/usr/bin/env is broken', '/compact'].map((message) => {
    const adapter = inTurn(kind, message);
    adapter.translate(thinks('Hm'));
    adapter.translate(says('\n'));
    return adapter.endingOfReply('end_turn').kind;
  });
  expect(endings).toEqual(['failed', 'failed', 'finished']);
});

test('a custom agent may finish in silence, but not for a reason that we do not know', () => {
  expect(inTurn('custom').endingOfReply('end_turn')).toEqual({ kind: 'finished' });
  expect(inTurn('custom').endingOfReply('bored')).toMatchObject({ kind: 'failed', cause: 'bored' });
});

test.for([
  ['codex', 'edit', 'no', 'cancelled', { kind: 'refused', what: 'permission' }],
  ['codex', 'edit', null, 'cancelled', { kind: 'refused', what: 'permission' }],
  ['codex', 'edit', 'yes', 'cancelled', { kind: 'failed', cause: 'cancelled' }],
  ['claude', 'switch_mode', 'no', 'cancelled', { kind: 'refused', what: 'plan' }],
  ['opencode', 'edit', 'no', 'end_turn', { kind: 'refused', what: 'permission' }],
  ['qwen', 'edit', 'no', 'end_turn', { kind: 'refused', what: 'permission' }],
  ['custom', 'edit', 'no', 'end_turn', { kind: 'finished' }],
] as const)('%s asks to %s, hears %s and ends with %s', ([agent, kind, answer, stopReason, ending]) => {
  const adapter = inTurn(agent);
  adapter.noteAnswer(requestFor({ kind }), answer);
  expect(adapter.endingOfReply(stopReason)).toMatchObject(ending);
});

test('an agent that goes on after a refusal has finished, whatever it says of limits', () => {
  const adapter = inTurn('opencode');
  adapter.noteAnswer(requestFor({ kind: 'edit' }), 'no');
  adapter.translate(says('You have hit your usage limit. Try again in 2 hours.'));
  expect(adapter.endingOfReply('end_turn')).toEqual({ kind: 'finished' });
});

test.for([
  'You’ve hit your usage limit.',
  'Usage limit reached',
  'usage_limit_reached',
  'You exceeded your current quota, please check your plan and billing details.',
  'Your token-plan 1-week quota has been exhausted.',
  'You have reached your specified API usage limits.',
  'Insufficient Balance',
  'You’re out of extra usage',
  '账户余额不足',
])('"%s" is a usage limit', (cause) => {
  expect(endingOfError(inTurn('custom'), cause)).toEqual({ kind: 'out_of_quota', cause, resetsAt: null });
});

test.for([
  'Disk quota exceeded',
  'You have reached the context limit',
  'Rate limit reached for requests',
  'Could not read quota.ts',
])('"%s" is no usage limit', (message) => {
  expect(endingOfError(inTurn('custom'), message)).toBeNull();
});

test('each agent’s own mark of a usage limit is read, with its time', () => {
  const limit = { kind: 'out_of_quota', resetsAt: '2026-12-31T12:00:00.000Z' };
  const data = { codexErrorInfo: 'usageLimitExceeded', message: 'Try again in 2 hours.' };
  expect(endingOfError(inTurn('codex'), 'Internal error', data)).toEqual({ ...limit, cause: data.message });
  expect(endingOfError(inTurn('gemini'), 'Later.', undefined, 429)).toMatchObject({ ...limit, resetsAt: null });

  const claude = inTurn('claude');
  expect(endingOfError(claude, 'No', { errorKind: 'rate_limit' })?.kind).toBe('failed');
  const rateLimit = { status: 'rejected', resetsAt: Date.parse(limit.resetsAt) / 1000 };
  claude.translate({ sessionUpdate: 'usage_update', used: 1, size: 2, _meta: { '_claude/rateLimit': rateLimit } });
  expect(endingOfError(claude, 'No', { errorKind: 'rate_limit' })).toMatchObject(limit);
  expect(endingOfError(claude, 'Internal error: No', { errorKind: 'unknown' })).toEqual({
    kind: 'failed',
    cause: 'No',
  });
});

test('Gemini’s last try decides, whatever it did before', () => {
  const adapter = inTurn('gemini');
  adapter.translate(says('Let me look.'));
  adapter.translate(thinks('[Retry 3/4] SAFETY_BLOCKED. Retrying in 4s...'));
  expect(adapter.endingOfReply('end_turn')).toMatchObject({ cause: expect.stringContaining('SAFETY_BLOCKED') });
  adapter.translate(says('Here it is.'));
  expect(adapter.endingOfReply('end_turn')).toEqual({ kind: 'finished' });
});

test('Gemini’s plan is the file that it names, and a command cannot pass for one', () => {
  const adapter = inTurn('gemini');
  const content = [{ type: 'diff' as const, path: '/plan.md', newText: 'The plan' }];
  adapter.translate({ sessionUpdate: 'tool_call_update', toolCallId: 'w', status: 'completed', content });
  const title = 'Requesting plan approval for: /plan.md';
  const { toolCall } = adapter.translateRequest(requestFor({ kind: 'other', title }));
  expect(toolCall).toMatchObject({ kind: 'switch_mode', rawInput: { plan: 'The plan' } });
  expect(adapter.translateRequest(requestFor({ kind: 'execute', title })).toolCall.kind).toBe('execute');
});

test('Claude does not offer to clear its context', () => {
  const { options } = inTurn('claude').translateRequest(requestFor({}));
  expect(options.map(({ optionId }) => optionId)).toEqual(['yes', 'no']);
});

test('Claude works by itself from when it wakes, and not while its turn winds down', () => {
  const adapter = inTurn('claude');
  const after = (message: object) => {
    adapter.notifications['_claude/sdkMessage']?.({ message });
    return [adapter.hasBackgroundWork, adapter.isWorkingByItself];
  };
  expect(after({ state: 'running' })).toEqual([false, false]);
  adapter.endingOfReply('end_turn');
  expect(after({ tasks: [{}] })).toEqual([true, false]);
  expect(after({ state: 'idle' })).toEqual([true, false]);
  expect(after({ tasks: [{ ambient: true }] })).toEqual([false, false]);
  expect(after({ state: 'running' })).toEqual([false, true]);
  expect(after({ state: 'requires_action' })).toEqual([false, true]);
  expect(after({ state: 'idle' })).toEqual([false, false]);
});

test('a subagent of Codex is a call, which holds its words and calls, and runs until it is idle', () => {
  const adapter = inTurn('codex');
  const started = adapter.translate({ sessionUpdate: 'subagent_update', sessionId: 'child', title: 'Count' }, 'root');
  expect(started).toMatchObject([{ toolCallId: 'child', title: 'Count', status: 'in_progress' }]);
  expect(adapter.translate(says('Three'), 'child')).toMatchObject([{ toolCallId: 'child', moreOutput: 'Three' }]);
  const call = adapter.translate({ sessionUpdate: 'tool_call', toolCallId: 'c', title: 'ls' }, 'child');
  expect(call).toMatchObject([{ toolCallId: 'c', parentCallId: 'child' }]);
  const failure = { codex: { threadStatus: { type: 'systemError' } } };
  expect(adapter.translate({ sessionUpdate: 'session_info_update', _meta: failure }, 'child')).toEqual([]);
  expect([adapter.endingOfReply('end_turn').kind, adapter.hasBackgroundWork]).toEqual(['finished', true]);

  const state = { state: 'idle', stopReason: 'error' };
  const ended = adapter.translate({ sessionUpdate: 'subagent_update', sessionId: 'child', state }, 'root');
  expect([ended, adapter.hasBackgroundWork]).toMatchObject([[{ status: 'failed' }], false]);
});
