// Lines as each client writes them, cut down to what a reader looks at.
import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';

export const jsonl = (...records) =>
  records
    .flat()
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');

/** Noon, so that it is the same day in nearly every time zone. */
export const at = (second, day = 10) => new Date(Date.UTC(2026, 2, day, 12, 0, second)).toISOString();

export const tokens = (input, output, cacheRead = 0, cacheWrite = 0) => ({ input, cacheWrite, cacheRead, output });

/** The tokens that the model served when the sample logs were recorded, minus the calls that no log holds. */
export const sampleTotals = {
  claude: tokens(72_000, 780, 4800, 1200),
  codex: tokens(18_000, 200, 2000),
  gemini: tokens(8400, 112, 1600),
};

export function copySamples(home, clients = Object.keys(sampleTotals)) {
  for (const client of clients)
    cpSync(join('test/samples/agent-logs', client), join(home, `.${client}`), { recursive: true });
}

export const claude = {
  path: (sessionId) => `.claude/projects/-shop/${sessionId}.jsonl`,
  childPath: (sessionId, name = 'agent-a1') => `.claude/projects/-shop/${sessionId}/subagents/${name}.jsonl`,
  reply: (sessionId, id, input, output, { usage, model = 'claude-opus-5-5', ...fields } = {}) => ({
    type: 'assistant',
    uuid: randomUUID(),
    timestamp: at(1),
    sessionId,
    requestId: `req_${id}`,
    cwd: '/shop',
    message: { id, model, usage: { input_tokens: input, output_tokens: output, ...usage }, content: 'PRIVATE-TEXT' },
    ...fields,
  }),
  costState: (sessionId, inputTokens, outputTokens, costUSD, model = 'claude-opus-5-5') => ({
    type: 'cost-state',
    sessionId,
    startTime: Date.parse(at(0)),
    modelUsage: { [model]: { inputTokens, outputTokens, costUSD } },
  }),
};

const counts = ([input_tokens, output_tokens, cached_input_tokens = 0]) => {
  return { input_tokens, output_tokens, cached_input_tokens, reasoning_output_tokens: 1 };
};

export const codex = {
  path: (id, folder = 'sessions/2026/03/10') => `.codex/${folder}/rollout-2026-03-10T12-00-00-${id}.jsonl`,
  meta: (id, fields) => ({ timestamp: at(0), type: 'session_meta', payload: { id, cwd: '/shop', ...fields } }),
  childOf: (id) => ({ source: { subagent: { thread_spawn: { parent_thread_id: id } } } }),
  turn: (model) => ({ timestamp: at(0), type: 'turn_context', payload: { model } }),
  event: (second, payload) => ({ timestamp: at(second), type: 'event_msg', payload }),
  started: (second, began) => codex.event(second, { type: 'task_started', started_at: Date.parse(at(began)) / 1000 }),
  count: (second, total, last) =>
    codex.event(second, {
      type: 'token_count',
      info: { total_token_usage: counts(total), last_token_usage: last && counts(last) },
    }),
  record: (second, thread_id, usage, total) => ({
    timestamp: at(second),
    type: 'token_usage_record',
    payload: { thread_id, response_id: `resp_${second}`, usage: counts(usage), thread_token_usage: counts(total) },
  }),
};

export const gemini = {
  path: (name) => `.gemini/tmp/shop/chats/${name}`,
  header: (sessionId) => ({ sessionId, startTime: at(0) }),
  reply: (id, counted) => ({ id, type: 'gemini', timestamp: at(1), model: 'gemini-2.5-pro', tokens: counted }),
};
