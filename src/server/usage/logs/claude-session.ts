import type { ClaudeFile } from './claude-file';
import { mergeFigures, type PartialResponse, zeroMissingCounts } from './claude-responses';
import { blankReading, type Reading, type Response, type Statement } from './reader';

/** Joins a Claude Code session's own files and its subagents', which come last. */
export function joinSession(name: string, files: ClaudeFile[]): Reading {
  for (const { file, notes, responses } of files)
    for (const response of responses.values()) response.at ||= notes.firstTime ?? file.begunAt;
  const responses = joinResponses(files);
  for (const response of responses) zeroMissingCounts(response);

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
  const byMark = new Map<number, PartialResponse>();
  for (const response of all) {
    const earlier = byMark.get(response.mark);
    if (earlier) mergeFigures(earlier, response);
    else byMark.set(response.mark, response);
  }
  return [...byMark.values()];
}

function statementOf(files: ClaudeFile[]): Statement | null {
  const index = files.findLastIndex(({ notes }) => notes.total);
  const fileWithTotal = files[index];
  if (!fileWithTotal?.notes.total) return null;
  const { at = fileWithTotal.file.begunAt, models, responsesBefore, countingSince } = fileWithTotal.notes.total;
  const before = new Set([
    ...files.slice(0, index).flatMap(({ responses }) => [...responses.keys()]),
    ...[...fileWithTotal.responses.keys()].slice(0, responsesBefore),
  ]);
  const includes = ({ mark, at: answeredAt }: Response, isCopy: boolean) => {
    const isBefore = before.has(mark) || (!fileWithTotal.responses.has(mark) && answeredAt <= at);
    // A fork counts from zero, unless it took its original's total over.
    return isBefore && (!isCopy || answeredAt >= countingSince);
  };
  return { at, models, marks: files.flatMap(({ notes }) => notes.totalMarks), isItemised: true, includes };
}
