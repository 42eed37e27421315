import { existsSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { findFiles, type LogFile } from './files';
import { markOf } from './marks';
import { blankReading, type LogReader, type Reading, type Response, UNKNOWN_MODEL } from './reader';
import { readRecords } from './records';
import { countOf, type Fields, fieldsOf, textOf, timeOf } from './values';

export const geminiReader: LogReader = {
  client: 'gemini',

  homes: ({ GEMINI_CLI_HOME }, userHome) => [join(GEMINI_CLI_HOME || userHome, '.gemini')],

  list: (homes, report) =>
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
          read: () => ({ ...readChat(file, parentId), directory: readProjectRoot(join(root, project)) }),
        };
      });
    }),
};

function readProjectRoot(folder: string) {
  const path = join(folder, '.project_root');
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : null;
}

function readChat({ path, changedAt }: LogFile, parentId: string | undefined): Reading {
  const reading = { ...blankReading(), isChild: parentId !== undefined, subagents: parentId ? 1 : 0 };
  const byId = new Map<string, Omit<Response, 'mark' | 'sharedMark'>>();

  function visit(record: Fields) {
    reading.sessionId ??= textOf(record.sessionId) ?? null;
    if (record.sessionId) {
      reading.startedAt ??= timeOf(record.startTime) ?? null;
      reading.title = textOf(record.summary) ?? reading.title;
    }
    const counts = fieldsOf(record.tokens);
    if (record.type !== 'gemini' || !counts) return;
    const at = timeOf(record.timestamp) ?? reading.startedAt ?? changedAt;
    const cacheRead = countOf(counts.cached);
    const input = Math.max(0, countOf(counts.input) - cacheRead);
    const tokens = { input, cacheWrite: 0, cacheRead, output: countOf(counts.output) + countOf(counts.thoughts) };
    const model = textOf(record.model) ?? UNKNOWN_MODEL;
    byId.set(textOf(record.id) ?? `${at}`, { at, model, tokens, cost: null, longCacheWrite: 0 });
  }

  reading.malformedLines = path.endsWith('.jsonl')
    ? readRecords(path, ['sessionId"', 'tokens"'], visit)
    : readDocument(path, visit);
  const ownId = reading.sessionId ?? path;
  const responses = [...byId].map(([id, response]) => {
    const mark = markOf(id, markOf(ownId));
    return { ...response, mark, sharedMark: mark };
  });
  return { ...reading, sessionId: parentId ?? ownId, responses };
}

/** The older form: one document that holds the messages. Returns how many parts of it are malformed. */
function readDocument(path: string, visit: (record: Fields) => void) {
  const text = new TextDecoder().decode(readFileSync(path));
  let malformed = 0;
  const attempt = (work: () => void) => {
    try {
      work();
    } catch {
      malformed++;
    }
  };
  attempt(() => {
    const chat = fieldsOf(JSON.parse(text)) ?? {};
    visit(chat);
    if (Array.isArray(chat.messages)) for (const message of chat.messages) attempt(() => visit(message));
  });
  return malformed;
}
