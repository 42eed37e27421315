import { excessTokens, noTokens, type Tokens, totalTokens } from '@/domain/usage';
import type { LogFile } from './files';
import { UNKNOWN_MODEL } from './reader';
import { readRecords } from './records';
import { countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

const WORDS = ['session_meta', 'turn_context', 'token_count', 'token_usage_record', 'task_started', 'thread_id'];

interface Call {
  at: number;
  model: string;
  tokens: Tokens;
  /** Tells it from the file's other calls. */
  name: string;
  /** Its own and the running figures, which a replay keeps although it changes the time. */
  figures: string;
}

export interface Rollout {
  meta: {
    id: string;
    parentId: string | undefined;
    forkedFromId: string | undefined;
    directory: string | null;
    startedAt: number;
  } | null;
  /** Replayed ones included. */
  calls: Call[];
  /** The thread that the second `session_meta` names. */
  replayedId?: string;
  /** The calls before the first record that names this thread, and before the first turn that was logged as it began. */
  beforeOwnId?: number;
  beforeLiveTurn?: number;
  malformedLines: number;
}

function tokensOf(value: unknown): Tokens | undefined {
  const counts = fieldsOf(value);
  if (!counts) return undefined;
  const cacheRead = countOf(counts.cached_input_tokens);
  const cacheWrite = countOf(counts.cache_write_input_tokens);
  const input = Math.max(0, countOf(counts.input_tokens) - cacheRead - cacheWrite);
  return { input, cacheWrite, cacheRead, output: countOf(counts.output_tokens) };
}

const spell = (tokens: Tokens | undefined) => Object.values(tokens ?? {}).join();

export function readRollout({ path, changedAt }: LogFile): Rollout {
  const rollout: Rollout = { meta: null, calls: [], malformedLines: 0 };
  const { calls } = rollout;
  const responseIds = new Set<unknown>();
  /** The calls that only one of the two kinds of line has shown so far. */
  const unpaired = { record: new Map<string, number>(), count: new Map<string, number>() };
  let model = UNKNOWN_MODEL;
  let at = changedAt;
  let lastTotal = noTokens;
  let lastRecordedTotal = '';

  function addCall(kind: keyof typeof unpaired, tokens: Tokens, total: Tokens | undefined) {
    const own = spell(tokens);
    const others = unpaired[kind === 'record' ? 'count' : 'record'];
    const waiting = others.get(own) ?? 0;
    if (waiting > 0) return void others.set(own, waiting - 1);
    // One count may sum up several records.
    if (kind === 'count' && total && spell(total) === lastRecordedTotal) return;
    if (kind === 'record' && total) lastRecordedTotal = spell(total);
    unpaired[kind].set(own, (unpaired[kind].get(own) ?? 0) + 1);
    const figures = `${own} ${spell(total)}`;
    calls.push({ at, model, tokens, figures, name: `${at} ${figures}` });
  }

  function addCount(info: Fields | undefined) {
    const total = tokensOf(info?.total_token_usage);
    const delta = tokensOf(info?.last_token_usage);
    if (!total) return delta && addCall('count', delta, undefined);
    if (spell(total) === spell(lastTotal)) return;
    const hasRestarted = totalTokens(total) < totalTokens(lastTotal);
    addCall('count', delta ?? (hasRestarted ? total : excessTokens(total, lastTotal)), total);
    lastTotal = total;
  }

  function addRecord(payload: Fields) {
    const tokens = tokensOf(payload.usage);
    const total = tokensOf(payload.thread_token_usage);
    if (!tokens || responseIds.has(payload.response_id)) return;
    if (payload.response_id) responseIds.add(payload.response_id);
    addCall('record', tokens, total);
  }

  function addMeta(payload: Fields) {
    const id = textOf(payload.id);
    if (!id) throw new TypeError('A session has no id.');
    if (rollout.meta) rollout.replayedId ??= id;
    const spawn = fieldsOf(fieldsOf(fieldsOf(payload.source)?.subagent)?.thread_spawn);
    rollout.meta ??= {
      ...{ id, parentId: textOf(spawn?.parent_thread_id), forkedFromId: textOf(payload.forked_from_id) },
      ...{ directory: textOf(payload.cwd) ?? null, startedAt: at },
    };
  }

  rollout.malformedLines = readRecords(path, WORDS, ({ type, timestamp, payload: value }) => {
    const payload = fieldsOf(value) ?? {};
    at = timeOf(timestamp) ?? at;
    if (type === 'session_meta') return addMeta(payload);
    if (rollout.meta && payload.thread_id === rollout.meta.id) rollout.beforeOwnId ??= calls.length;
    if (type === 'turn_context') model = textOf(payload.model) ?? model;
    else if (type === 'token_usage_record') addRecord(payload);
    else if (payload.type === 'token_count') addCount(fieldsOf(payload.info));
    else if (payload.type === 'task_started' && payload.started_at === Math.floor(at / 1000))
      rollout.beforeLiveTurn ??= calls.length;
  });
  // With its first line torn, the file's name still says whose it is.
  const named = /([\da-f-]{36})\.jsonl/.exec(path)?.[1];
  if (!rollout.meta && named) addMeta({ id: named });
  return rollout;
}
