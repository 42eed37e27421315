import { existsSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { noTokens } from '@/domain/usage';
import type { Checkpoints, LineParser } from './checkpoints';
import { findFiles, type LogFile } from './files';
import { markOf } from './marks';
import { blankReading, type LogReader, type Reading, type Response, UNKNOWN_MODEL } from './reader';
import { countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

export const geminiReader: LogReader = {
  client: 'gemini',

  homes: ({ GEMINI_CLI_HOME }, userHome) => [join(GEMINI_CLI_HOME || userHome, '.gemini')],

  list: (homes, report, checkpoints) =>
    homes.flatMap((home) => {
      const root = join(home, 'tmp');
      return findFiles(root, /\.jsonl?$/, report, 3).flatMap((file) => {
        const key = relative(root, file.path);
        const [project = '', folder, ...rest] = key.split(sep);
        if (folder !== 'chats') return [];
        // A subagent's log is in a folder that is named after its parent.
        const parentId = rest.length > 1 ? rest[0] : undefined;
        return {
          key,
          path: file.path,
          stamp: file.stamp,
          // Resuming copies a .json file into a .jsonl one, which then goes on.
          rank: () => [Number(key.endsWith('.json'))],
          read: () => ({ ...readChat(file, parentId, checkpoints), directory: readProjectRoot(join(root, project)) }),
        };
      });
    }),
};

function readProjectRoot(folder: string) {
  const path = join(folder, '.project_root');
  return existsSync(path) ? readFileSync(path, 'utf8').trim() || null : null;
}

interface Chat {
  sessionId?: string;
  title?: string;
  startedAt?: number;
  latestTime?: number;
  replies: Map<string, Pick<Response, 'model' | 'tokens'> & { at: number | undefined }>;
  formerIds: string[];
}

class ChatParser implements LineParser<Chat> {
  readonly words = ['sessionId"', 'tokens"'];

  constructor(readonly chat: Chat = { replies: new Map(), formerIds: [] }) {}

  save() {
    return this.chat;
  }

  visit(record: Fields, position: number) {
    const { chat } = this;
    chat.sessionId ??= textOf(record.sessionId);
    if (record.sessionId) {
      chat.startedAt ??= timeOf(record.startTime);
      chat.title = textOf(record.summary) ?? chat.title;
    }
    const counts = fieldsOf(record.tokens);
    if ((record.type ?? 'gemini') !== 'gemini' || !counts) return;
    const time = timeOf(record.timestamp);
    const id = textOf(record.id) ?? `${time ?? `place ${position}`}`;
    const earlier = chat.replies.get(id);
    // The last record wins, but what it lacks stays as it was.
    const before = earlier?.tokens ?? noTokens;
    const cacheRead = countOf(counts.cached ?? before.cacheRead);
    const input = Math.max(0, countOf(counts.input ?? before.input + before.cacheRead) - cacheRead);
    const hasOutput = (counts.output ?? counts.thoughts ?? null) !== null;
    const output = hasOutput ? countOf(counts.output) + countOf(counts.thoughts) : before.output;
    // Release 0.1.0 named such a reply after the chat's start.
    if (!time && !textOf(record.id)) chat.formerIds = [`${chat.startedAt}`];
    chat.latestTime = time ?? chat.latestTime;
    chat.replies.set(id, {
      at: time ?? earlier?.at ?? chat.latestTime,
      model: textOf(record.model) ?? earlier?.model ?? UNKNOWN_MODEL,
      tokens: { input, cacheWrite: 0, cacheRead, output },
    });
  }
}

function readChat(file: LogFile, parentId: string | undefined, checkpoints: Checkpoints): Reading {
  const { parser, malformedLines } = file.path.endsWith('.jsonl')
    ? checkpoints.parse(file, (saved?: Chat) => new ChatParser(saved))
    : parseDocument(file.path);
  const { sessionId = file.path, title = null, startedAt = null, replies, formerIds } = parser.chat;
  const scope = markOf(sessionId);
  const responses = [...replies].map(([id, { at = startedAt ?? file.begunAt, model, tokens }]) => {
    const mark = markOf(id, scope);
    return { at, model, tokens, mark, sharedMark: mark, cost: null, longCacheWrite: 0 };
  });
  return {
    ...blankReading(),
    sessionId: parentId ?? sessionId,
    isChild: parentId !== undefined,
    subagents: parentId ? 1 : 0,
    title,
    startedAt,
    responses,
    malformedLines,
    formerMarks: formerIds.map((id) => markOf(id, scope)),
  };
}

/** The older form: one document that holds the messages, and is written anew for each. */
function parseDocument(path: string) {
  const parser = new ChatParser();
  const text = new TextDecoder().decode(readFileSync(path));
  let malformedLines = 0;
  const countIfMalformed = (work: () => void) => {
    try {
      work();
    } catch {
      malformedLines++;
    }
  };
  countIfMalformed(() => {
    const chat = fieldsOf(JSON.parse(text)) ?? {};
    parser.visit(chat, 0);
    const messages = Array.isArray(chat.messages) ? chat.messages : [];
    for (const [index, message] of messages.entries()) countIfMalformed(() => parser.visit(message, index));
  });
  return { parser, malformedLines };
}
