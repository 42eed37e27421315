import { basename, join } from 'node:path';
import { type Rollout, readRollout } from './codex-rollout';
import { findFiles, type LogFile } from './files';
import { markOf } from './marks';
import { blankReading, type LogReader, type Reading, type ReportFailure } from './reader';
import { readRecords } from './records';
import { textOf } from './values';

type FindThread = (id: string) => Rollout | undefined;

export const codexReader: LogReader = {
  client: 'codex',

  homes: ({ CODEX_HOME }, userHome) => [CODEX_HOME || join(userHome, '.codex')],

  list(homes, report) {
    const files = new Map<string, LogFile>();
    // Of two copies the later one stays: active beats archived, and plain beats compressed.
    for (const folder of ['archived_sessions', 'sessions']) {
      const found = homes.flatMap((home) => findFiles(join(home, folder), /^rollout-.*\.jsonl(\.zst)?$/, report));
      for (const file of found.sort((a, b) => b.path.length - a.path.length)) files.set(threadIdIn(file.path), file);
    }
    const titles = readTitles(homes, report);
    const findThread = threadFinder(files);
    return [...files].map(([key, file]) => ({
      key,
      path: file.path,
      stamp: `${file.stamp} ${markOf(titles.get(key) ?? '')}`,
      read: () => ({ ...readThread(readRollout(file), findThread), title: titles.get(key) ?? null }),
    }));
  },
};

/** Each parent is read once, however many children it has. */
function threadFinder(files: Map<string, LogFile>): FindThread {
  const read = new Map<string, Rollout | undefined>();
  return (id) => {
    if (read.has(id)) return read.get(id);
    const file = files.get(id) ?? [...files].find(([name]) => name.endsWith(`-${id}`))?.[1];
    try {
      read.set(id, file && readRollout(file));
    } catch {
      // That log is reported when its own turn comes.
      read.set(id, undefined);
    }
    return read.get(id);
  };
}

function threadIdIn(path: string) {
  const stem = basename(path).replace(/\.jsonl(\.zst)?$/, '');
  return stem.replace(/^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-/, '');
}

function readTitles(homes: string[], report: ReportFailure) {
  const titles = new Map<unknown, string | undefined>();
  for (const { path } of homes.flatMap((home) => findFiles(home, /^session_index\.jsonl$/, report, 0))) {
    try {
      readRecords(path, ['thread_name'], (record) => titles.set(record.id, textOf(record.thread_name)));
    } catch (error) {
      report(path, error);
    }
  }
  return titles;
}

function readThread(rollout: Rollout, findThread: FindThread): Reading {
  const { meta, calls, malformedLines } = rollout;
  if (!meta) return { ...blankReading(), malformedLines };
  const start = ownStart(rollout, findThread);
  const scope = markOf(meta.id);
  return {
    ...blankReading(),
    ...{ sessionId: rootOf(meta, findThread), isChild: meta.parentId !== undefined },
    ...{ subagents: meta.parentId ? 1 : 0, directory: meta.directory, startedAt: meta.startedAt },
    ...{ isUncertain: start === undefined, malformedLines },
    replayedMarks: calls.slice(0, start ?? 0).map(({ name }) => markOf(name, scope)),
    responses: calls.slice(start).map(({ at, model, tokens, name }) => {
      const mark = markOf(name, scope);
      return { at, model, tokens, mark, sharedMark: mark, cost: null, longCacheWrite: 0 };
    }),
  };
}

/** How many of the calls are replayed history, or undefined if nothing tells. */
function ownStart({ meta, calls, replayedId, beforeOwnId, beforeLiveTurn }: Rollout, findThread: FindThread) {
  const originId = meta?.forkedFromId ?? meta?.parentId;
  if (!originId || calls.length === 0) return 0;
  if (beforeOwnId !== undefined) return beforeOwnId;
  const origin = findThread(originId);
  if (origin) {
    const inherited = new Set(origin.calls.map(({ figures }) => figures));
    const first = calls.findIndex(({ figures }) => !inherited.has(figures));
    return first < 0 ? calls.length : first;
  }
  return replayedId === originId ? beforeLiveTurn : undefined;
}

function rootOf(meta: NonNullable<Rollout['meta']>, findThread: FindThread) {
  const line = [meta.id];
  for (let id = meta.parentId; id && !line.includes(id); id = findThread(id)?.meta?.parentId) line.push(id);
  return line.at(-1) ?? meta.id;
}
