import { addTokens, excessTokens, noTokens, type Tokens, totalTokens } from '@/domain/usage';
import type { Checkpoints, LineParser } from './checkpoints';
import type { LogFile } from './files';
import { UNKNOWN_MODEL } from './reader';
import { countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

interface Call {
  /** Undefined until a line has a time. */
  at: number | undefined;
  model: string;
  tokens: Tokens;
  /** The call's token counts and the running total, as text. A replay changes a call's time but keeps these. */
  figures: string;
}

interface Meta {
  id: string;
  parentId?: string;
  forkedFromId?: string;
  directory?: string;
}

interface Findings {
  meta?: Meta;
  firstTime?: number;
  /** Replayed ones included. */
  calls: Call[];
  /** The thread that the second `session_meta` names. */
  replayedId?: string;
  /** The calls before the first record that names this thread. */
  beforeOwnId?: number;
  /** The calls before the first turn that was logged in the second when it began. */
  beforeLiveTurn?: number;
  /** The calls before the first turn that is not plainly replayed: logged well after it began. */
  beforePossiblyLiveTurn?: number;
}

export interface Rollout extends Findings {
  startedAt: number;
  malformedLines: number;
}

interface State extends Findings {
  model: string;
  latestTime?: number;
  lastTotal: Tokens;
  lastRecordedTotal: string;
  responseIds: Set<string>;
  /** The calls that only one of the two kinds of line has shown so far. */
  unpaired: Record<'record' | 'count', Map<string, number>>;
}

/** A count that the line lacks is taken from `earlier`. Returns undefined if it has neither input nor output. */
function tokensOf(value: unknown, earlier = noTokens): Tokens | undefined {
  const counts = fieldsOf(value);
  if (!counts || (counts.input_tokens ?? counts.output_tokens ?? null) === null) return undefined;
  const withCache = countOf(counts.input_tokens ?? earlier.input + earlier.cacheRead + earlier.cacheWrite);
  const cacheRead = countOf(counts.cached_input_tokens ?? Math.min(earlier.cacheRead, withCache));
  const cacheWrite = countOf(counts.cache_write_input_tokens ?? Math.min(earlier.cacheWrite, withCache));
  const input = Math.max(0, withCache - cacheRead - cacheWrite);
  return { input, cacheWrite, cacheRead, output: countOf(counts.output_tokens ?? earlier.output) };
}

const tokensKey = (tokens: Tokens | undefined) => Object.values(tokens ?? {}).join();

class RolloutParser implements LineParser<State> {
  readonly words = ['session_meta', 'turn_context', 'token_count', 'token_usage_record', 'task_started', 'thread_id'];

  constructor(
    private readonly idInName: string | undefined,
    readonly state: State = {
      calls: [],
      model: UNKNOWN_MODEL,
      lastTotal: noTokens,
      lastRecordedTotal: '',
      responseIds: new Set(),
      unpaired: { record: new Map(), count: new Map() },
    },
  ) {}

  save() {
    return this.state;
  }

  visit({ type, timestamp, payload: value }: Fields, position: number) {
    const { state } = this;
    const payload = fieldsOf(value) ?? {};
    state.latestTime = timeOf(timestamp) ?? state.latestTime ?? timeOf(payload.timestamp);
    state.firstTime ??= state.latestTime;
    if (type === 'session_meta') return this.addMeta(payload, position);
    const ownId = state.meta?.id ?? this.idInName;
    if (ownId && payload.thread_id === ownId) state.beforeOwnId ??= state.calls.length;
    if (type === 'turn_context') state.model = textOf(payload.model) ?? state.model;
    else if (type === 'token_usage_record') this.addRecord(payload);
    else if (payload.type === 'token_count') this.addCount(fieldsOf(payload.info) ?? {});
    else if (payload.type === 'task_started') this.addTurn(payload.started_at, timeOf(timestamp));
  }

  private addMeta(payload: Fields, position: number) {
    const { state, idInName } = this;
    const id = textOf(payload.id);
    // After a torn first line, the first one that can be read may be the parent's.
    if (position > 0 && id && idInName && id !== idInName) state.meta ??= { id: idInName, forkedFromId: id };
    if (state.meta) {
      state.replayedId ??= id;
      return;
    }
    const ownId = id ?? idInName;
    if (!ownId) throw new TypeError('A session has no id.');
    const spawn = fieldsOf(fieldsOf(fieldsOf(payload.source)?.subagent)?.thread_spawn);
    state.meta = {
      id: ownId,
      parentId: textOf(spawn?.parent_thread_id),
      forkedFromId: textOf(payload.forked_from_id),
      directory: textOf(payload.cwd),
    };
  }

  private addTurn(startedAt: unknown, loggedAt: number | undefined) {
    const { state } = this;
    const secondsLate = typeof startedAt === 'number' && loggedAt ? Math.floor(loggedAt / 1000) - startedAt : undefined;
    if (secondsLate === 0) state.beforeLiveTurn ??= state.calls.length;
    if ((secondsLate ?? 0) <= 1) state.beforePossiblyLiveTurn ??= state.calls.length;
  }

  private addCount(info: Fields) {
    const { state } = this;
    const { lastTotal } = state;
    const total = tokensOf(info.total_token_usage);
    const continued = tokensOf(info.total_token_usage, lastTotal);
    const delta = tokensOf(info.last_token_usage);
    if (!total || !continued) {
      if (!delta) return;
      // The next total includes this call.
      state.lastTotal = addTokens(lastTotal, delta);
      return this.addCall('count', delta, undefined);
    }
    if (tokensKey(continued) === tokensKey(lastTotal)) return;
    const hasRestarted = totalTokens(continued) < totalTokens(lastTotal);
    state.lastTotal = hasRestarted ? total : continued;
    this.addCall('count', delta ?? (hasRestarted ? total : excessTokens(continued, lastTotal)), total);
  }

  private addRecord(payload: Fields) {
    const { responseIds } = this.state;
    const tokens = tokensOf(payload.usage);
    const total = tokensOf(payload.thread_token_usage);
    const id = textOf(payload.response_id);
    if (!tokens || (id && responseIds.has(id))) return;
    if (id) responseIds.add(id);
    this.addCall('record', tokens, total);
  }

  private addCall(kind: 'record' | 'count', tokens: Tokens, total: Tokens | undefined) {
    const { state } = this;
    const { unpaired } = state;
    const own = tokensKey(tokens);
    const others = unpaired[kind === 'record' ? 'count' : 'record'];
    const waiting = others.get(own) ?? 0;
    if (waiting > 0) {
      others.set(own, waiting - 1);
      return;
    }
    // One count may sum up several records.
    if (kind === 'count' && total && tokensKey(total) === state.lastRecordedTotal) return;
    if (kind === 'record' && total) state.lastRecordedTotal = tokensKey(total);
    unpaired[kind].set(own, (unpaired[kind].get(own) ?? 0) + 1);
    state.calls.push({ at: state.latestTime, model: state.model, tokens, figures: `${own} ${tokensKey(total)}` });
  }
}

export function readRollout(file: LogFile, checkpoints: Checkpoints): Rollout {
  const idInName = /([\da-f-]{36})\.jsonl/.exec(file.path)?.[1];
  const { parser, malformedLines } = checkpoints.parse(file, (saved?: State) => new RolloutParser(idInName, saved));
  const { state } = parser;
  // If the first line is damaged, the thread's id is taken from the file's name.
  const meta = state.meta ?? (idInName ? { id: idInName } : undefined);
  return { ...state, meta, startedAt: state.firstTime ?? file.begunAt, malformedLines };
}
