import { basename } from 'node:path';
import type { LineParser } from './checkpoints';
import { MISSING, mergeFigures, type Packed, type PartialResponse, pack, unpack } from './claude-responses';
import { type LogFile, readBytes } from './files';
import { markOf } from './marks';
import { type Spending, UNKNOWN_MODEL } from './reader';
import { costOf, countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

const TIMESTAMP = '"timestamp":"';
const LOOK_BACK_BYTES = 128 * 1024;

export interface SessionFile extends LogFile {
  /** The session that its path names. */
  name: string;
  isChild: boolean;
}

/** All that a file has said besides its responses. */
interface Notes {
  /** Older subagents' files are not named after their session, so only their records tell it. */
  isNameTheId: boolean;
  lastNamed?: string;
  directory?: string;
  customTitle?: string;
  aiTitle?: string;
  firstTime?: number;
  latestTime?: number;
  /** The latest running total. */
  total?: { at: number | undefined; models: Spending[]; responsesBefore: number; countingSince: number };
  totalMarks: number[];
  formerMarks: number[];
}

export interface SavedClaudeFile {
  notes: Notes;
  responses: Packed;
}

interface MessageLine {
  line: Fields;
  isSidechain: boolean;
  /** The session that the line says it came from. */
  original: string;
}

const givenCount = (value: unknown) => (value === undefined || value === null ? MISSING : countOf(value));

/** Parses one file of a Claude Code session: its own, or a subagent's. */
export class ClaudeFile implements LineParser<SavedClaudeFile> {
  /**
   * The ends of `input_tokens`, `modelUsage`, `customTitle` and `aiTitle`. A search that begins with a quote is slow in
   * JSON.
   */
  readonly words = ['_tokens"', 'Usage"', 'Title"'];
  readonly notes: Notes;
  /** By mark, in the order in which they began. */
  readonly responses: Map<number, PartialResponse>;
  private readonly scope: number;
  /** A response's lines mostly follow one another, which saves looking it up. */
  private lastId = '';
  private last: PartialResponse | undefined;

  constructor(
    readonly file: SessionFile,
    isNameTheId: boolean,
    saved: SavedClaudeFile | undefined,
  ) {
    this.scope = markOf(file.name);
    this.notes = saved?.notes ?? { isNameTheId, totalMarks: [], formerMarks: [] };
    this.responses = new Map(saved && unpack(saved.responses).map((response) => [response.mark, response]));
  }

  save() {
    return { notes: this.notes, responses: pack([...this.responses.values()]) };
  }

  visit(record: Fields, position: number) {
    const { notes } = this;
    const { name, isChild } = this.file;
    const named = textOf(record.sessionId) ?? name;
    if (record.sessionId === name) notes.isNameTheId = true;
    else if (named !== name) notes.lastNamed = named;
    const line = record.type === 'progress' ? fieldsOf(fieldsOf(record.data)?.message) : record;
    const time = timeOf(line?.timestamp) ?? timeOf(record.timestamp);
    notes.firstTime ??= time;
    notes.latestTime = time ?? notes.latestTime;
    if (line?.message) {
      const isSidechain = isChild || line !== record || record.isSidechain === true;
      const original = textOf(fieldsOf(record.forkedFrom)?.sessionId) ?? named;
      this.addMessage({ line, isSidechain, original }, time, position);
      notes.directory ??= textOf(record.cwd);
    }
    if (isChild || (notes.isNameTheId && named !== name)) return;
    notes.customTitle = textOf(record.customTitle) ?? notes.customTitle;
    notes.aiTitle = textOf(record.aiTitle) ?? notes.aiTitle;
    if (record.type === 'cost-state') this.addTotal(record, position);
  }

  private addMessage(messageLine: MessageLine, time: number | undefined, position: number) {
    const message = fieldsOf(messageLine.line.message);
    const usage = fieldsOf(message?.usage);
    if (!message || !usage) return;
    const id = textOf(message.id) ?? this.standInId(messageLine.line, time, position);

    this.addResponse(messageLine, id, usage, message.model, costOf(messageLine.line.costUSD));
    if (!Array.isArray(usage.iterations)) return;
    // The other iterations are already in the message's own figures.
    const advice = usage.iterations.map(fieldsOf).filter((iteration) => iteration?.type === 'advisor_message');
    for (const [index, counts = {}] of advice.entries())
      this.addResponse(messageLine, `${id} advisor ${index}`, counts, counts.model ?? message.model, null);
  }

  /**
   * An id for a response that has no message id. A request id groups its lines just as well. Release 0.1.0 did not use
   * the request id, so the mark that it made is noted in `formerMarks`.
   */
  private standInId(line: Fields, time: number | undefined, position: number) {
    const uuid = textOf(line.uuid);
    this.notes.formerMarks.push(markOf(uuid ?? `${this.notes.latestTime}`, this.scope));
    return textOf(line.requestId) ?? uuid ?? `${time ?? `${basename(this.file.path)} ${position}`}`;
  }

  private addResponse(messageLine: MessageLine, id: string, counts: Fields, modelName: unknown, cost: number | null) {
    const { line, isSidechain, original } = messageLine;
    const written = fieldsOf(counts.cache_creation);
    const longCacheWrite = givenCount(written?.ephemeral_1h_input_tokens);
    const tokens = {
      input: givenCount(counts.input_tokens),
      cacheWrite: givenCount(
        counts.cache_creation_input_tokens ??
          (written && countOf(written.ephemeral_5m_input_tokens) + Math.max(0, longCacheWrite)),
      ),
      cacheRead: givenCount(counts.cache_read_input_tokens),
      output: givenCount(counts.output_tokens),
    };
    const model = textOf(modelName) ?? UNKNOWN_MODEL;
    const figures = { model, tokens, longCacheWrite, cost, isSidechain };
    if (this.last && id === this.lastId) return mergeFigures(this.last, figures);

    const mark = markOf(id, this.scope);
    this.lastId = id;
    this.last = this.responses.get(mark);
    if (this.last) return mergeFigures(this.last, figures);
    // Without a request id, only the line's own id shows that two sessions hold the same response.
    const uuid = textOf(line.uuid);
    let sharedMark = mark;
    if (line.requestId) sharedMark = markOf(id);
    else if (uuid) sharedMark = markOf(id, markOf(uuid));
    const originalMark = original === this.file.name ? undefined : markOf(id, markOf(original));
    const at = this.notes.latestTime ?? 0;
    // One plain literal: spreading here would take a fifth of the whole import.
    this.last = { at, mark, sharedMark, originalMark, model, tokens, longCacheWrite, cost, isSidechain };
    this.responses.set(mark, this.last);
  }

  private addTotal(record: Fields, position: number) {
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
    const { notes } = this;
    notes.totalMarks.push(markOf(JSON.stringify([record.startTime, models])));
    const startTime = timeOf(record.startTime);
    const at = Math.max(notes.latestTime ?? 0, lastTimeBefore(this.file.path, position) ?? 0) || startTime;
    notes.total = { at, models, responsesBefore: this.responses.size, countingSince: startTime ?? 0 };
  }
}

/** A running total has no time of its own. */
function lastTimeBefore(path: string, position: number) {
  const bytes = readBytes(path, Math.max(0, position - LOOK_BACK_BYTES), position);
  const found = bytes.lastIndexOf(TIMESTAMP);
  const start = found + TIMESTAMP.length;
  return found < 0 ? undefined : timeOf(bytes.toString('latin1', start, bytes.indexOf('"', start)));
}
