import { totalTokens } from '@/domain/usage';
import type { LogFile } from './files';
import { markOf } from './marks';
import { blankReading, type Reading, type Response, type Spending, type Statement, UNKNOWN_MODEL } from './reader';
import { readRecords } from './records';
import { costOf, countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

/** The ends of `input_tokens`, `modelUsage`, `customTitle` and `aiTitle`. A search that begins with a quote is slow in JSON. */
const WORDS = ['_tokens"', 'Usage"', 'Title"'];
const TIMESTAMP = '"timestamp":"';

interface Seen extends Response {
  isSidechain: boolean;
  /** Where it was first seen. */
  path: string;
  order: number;
}

interface Place extends Pick<Seen, 'at' | 'path' | 'isSidechain'> {
  /** The session that the line says it came from. */
  original: string;
}

/** Gathers one Claude Code session from its own file and its subagents'. */
export class ClaudeSession {
  private readonly reading = blankReading();
  private readonly seen = new Map<string, Seen>();
  private readonly statementMarks: number[] = [];
  private readonly scope: number;
  private customTitle: string | undefined;
  private aiTitle: string | undefined;
  private lastNamed: string | undefined;

  /** Older subagents' files are not named after their session, so only their records tell it. */
  constructor(
    private readonly name: string,
    private isNameTheId: boolean,
  ) {
    this.scope = markOf(name);
  }

  readFile({ path, changedAt, isChild }: LogFile & { isChild: boolean }) {
    let latest: number | undefined;
    this.reading.malformedLines += readRecords(path, WORDS, (record, before) => {
      const named = textOf(record.sessionId) ?? this.name;
      if (record.sessionId === this.name) this.isNameTheId = true;
      else if (record.sessionId) this.lastNamed = named;
      const line = record.type === 'progress' ? fieldsOf(fieldsOf(record.data)?.message) : record;
      latest = timeOf(line?.timestamp) ?? timeOf(record.timestamp) ?? latest;
      if (line?.message) {
        const isSidechain = isChild || line !== record || record.isSidechain === true;
        const original = textOf(fieldsOf(record.forkedFrom)?.sessionId) ?? named;
        this.addMessage(line, { at: latest ?? changedAt, path, isSidechain, original });
        this.reading.directory ??= textOf(record.cwd) ?? null;
      }
      if (isChild || (this.isNameTheId && named !== this.name)) return;
      this.customTitle = textOf(record.customTitle) ?? this.customTitle;
      this.aiTitle = textOf(record.aiTitle) ?? this.aiTitle;
      if (record.type === 'cost-state') {
        this.addStatement(record, path, Math.max(latest ?? 0, lastTimeIn(before()) ?? 0) || changedAt);
      }
    });
  }

  finish(): Reading {
    return {
      ...this.reading,
      sessionId: this.isNameTheId ? this.name : (this.lastNamed ?? this.name),
      title: this.customTitle ?? this.aiTitle ?? null,
      responses: [...this.seen.values()],
    };
  }

  private addMessage(line: Fields, place: Place) {
    const message = fieldsOf(line.message);
    const usage = fieldsOf(message?.usage);
    if (!message || !usage) return;
    const messageId = textOf(message.id) ?? textOf(line.uuid) ?? `${place.at}`;

    this.addResponse(line, place, messageId, usage, message.model, costOf(line.costUSD));
    if (!Array.isArray(usage.iterations)) return;
    // The other iterations are already in the message's own figures.
    const advice = usage.iterations.map(fieldsOf).filter((iteration) => iteration?.type === 'advisor_message');
    for (const [index, counts = {}] of advice.entries())
      this.addResponse(line, place, `${messageId} advisor ${index}`, counts, counts.model ?? message.model, null);
  }

  private addResponse(line: Fields, place: Place, id: string, counts: Fields, model: unknown, cost: number | null) {
    const tokens = {
      input: countOf(counts.input_tokens),
      cacheWrite: countOf(counts.cache_creation_input_tokens),
      cacheRead: countOf(counts.cache_read_input_tokens),
      output: countOf(counts.output_tokens),
    };
    const long = countOf(fieldsOf(counts.cache_creation)?.ephemeral_1h_input_tokens);
    const longCacheWrite = Math.min(long, tokens.cacheWrite);
    const { at, path, isSidechain, original } = place;
    const earlier = this.seen.get(id);
    if (earlier) {
      const isBetter =
        earlier.isSidechain === isSidechain ? totalTokens(tokens) > totalTokens(earlier.tokens) : !isSidechain;
      if (isBetter) Object.assign(earlier, { tokens, longCacheWrite, cost, isSidechain });
      return;
    }
    const mark = markOf(id, this.scope);
    // Without a request id, only the line's own id shows that two sessions hold the same response.
    const uuid = textOf(line.uuid);
    const sharedMark = line.requestId ? markOf(id) : uuid ? markOf(id, markOf(uuid)) : mark;
    const originalMark = original === this.name ? undefined : markOf(id, markOf(original));
    // One plain literal: spreading here would take a fifth of the whole import.
    this.seen.set(id, {
      at,
      path,
      isSidechain,
      order: this.seen.size,
      mark,
      sharedMark,
      originalMark,
      model: textOf(model) ?? UNKNOWN_MODEL,
      tokens,
      longCacheWrite,
      cost,
    });
  }

  private addStatement(record: Fields, path: string, at: number) {
    const models = Object.entries(fieldsOf(record.modelUsage) ?? {}).map(([model, value]): Spending => {
      const counts = fieldsOf(value) ?? {};
      return {
        // The suffix names a context size, and the messages leave it out.
        model: model.replace(/\[\w+\]$/, ''),
        tokens: {
          input: countOf(counts.inputTokens),
          cacheWrite: countOf(counts.cacheCreationInputTokens),
          cacheRead: countOf(counts.cacheReadInputTokens),
          output: countOf(counts.outputTokens),
        },
        cost: record.hasUnknownModelCost === true ? null : costOf(counts.costUSD),
      };
    });
    if (models.length === 0) return;
    this.statementMarks.push(markOf(JSON.stringify([record.startTime, models])));
    const responsesBefore = this.seen.size;
    const countingSince = timeOf(record.startTime) ?? 0;
    const includes: Statement['includes'] = (response, isCopy) => {
      const seen = response as Seen;
      const isBefore = seen.order < responsesBefore || (seen.path !== path && seen.at <= at);
      // A fork counts from zero, unless it took its original's total over.
      return isBefore && (!isCopy || seen.at >= countingSince);
    };
    this.reading.statement = { at, models, marks: this.statementMarks, isItemised: true, includes };
  }
}

/** A running total has no time of its own. */
function lastTimeIn(bytes: Buffer) {
  const found = bytes.lastIndexOf(TIMESTAMP);
  const start = found + TIMESTAMP.length;
  return found < 0 ? undefined : timeOf(bytes.toString('latin1', start, bytes.indexOf('"', start)));
}
