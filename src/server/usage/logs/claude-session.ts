import type { ClaudeFile } from './claude-file';
import { absorb, complete, type Seen } from './claude-responses';
import { blankReading, type Reading, type Response, type Statement } from './reader';

/** Joins a Claude Code session's own files and its subagents', which come last. */
export function joinSession(name: string, files: ClaudeFile[]): Reading {
  for (const { file, notes, responses } of files)
    for (const seen of responses.values()) seen.at ||= notes.firstTime ?? file.begunAt;
  const responses = joinResponses(files);
  for (const seen of responses) complete(seen);

  const notes = files.map((file) => file.notes);
  const latest = (field: 'lastNamed' | 'customTitle' | 'aiTitle') => notes.findLast((note) => note[field])?.[field];
  return {
    ...blankReading(),
    sessionId: notes.some(({ isNameTheId }) => isNameTheId) ? name : (latest('lastNamed') ?? name),
    title: latest('customTitle') ?? latest('aiTitle') ?? null,
    directory: notes.find(({ directory }) => directory)?.directory ?? null,
    responses,
    formerMarks: notes.flatMap(({ formerMarks }) => formerMarks),
    statement: statementOf(files),
  };
}

function joinResponses(files: ClaudeFile[]) {
  const all = files.flatMap(({ responses }) => [...responses.values()]);
  if (files.length === 1) return all;
  const byMark = new Map<number, Seen>();
  for (const seen of all) {
    const earlier = byMark.get(seen.mark);
    if (earlier) absorb(earlier, seen);
    else byMark.set(seen.mark, seen);
  }
  return [...byMark.values()];
}

function statementOf(files: ClaudeFile[]): Statement | null {
  const index = files.findLastIndex(({ notes }) => notes.total);
  const stating = files[index];
  if (!stating?.notes.total) return null;
  const { at = stating.file.begunAt, models, responsesBefore, countingSince } = stating.notes.total;
  const before = new Set([
    ...files.slice(0, index).flatMap(({ responses }) => [...responses.keys()]),
    ...[...stating.responses.keys()].slice(0, responsesBefore),
  ]);
  const includes = ({ mark, at: answeredAt }: Response, isCopy: boolean) => {
    const isBefore = before.has(mark) || (!stating.responses.has(mark) && answeredAt <= at);
    // A fork counts from zero, unless it took its original's total over.
    return isBefore && (!isCopy || answeredAt >= countingSince);
  };
  return { at, models, marks: files.flatMap(({ notes }) => notes.totalMarks), isItemised: true, includes };
}
