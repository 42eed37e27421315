import { basename, join } from 'node:path';
import type { Checkpoints } from './checkpoints';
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

  list(homes, report, checkpoints) {
    const files = new Map<string, LogFile>();
    // Of two copies the later one stays: active beats archived, and plain beats compressed.
    for (const folder of ['archived_sessions', 'sessions']) {
      const found = homes.flatMap((home) => findFiles(join(home, folder), /^rollout-.*\.jsonl(\.zst)?$/, report));
      for (const file of found.sort((a, b) => b.path.length - a.path.length)) files.set(threadIdIn(file.path), file);
    }
    const titles = readTitles(homes, report);
    const findThread = threadFinder(files, checkpoints);
    return [...files].map(([key, file]) => ({
      key,
      path: file.path,
      stamp: `${file.stamp} ${markOf(titles.get(key) ?? '')}`,
      read: () => ({ ...readThread(readRollout(file, checkpoints), findThread), title: titles.get(key) ?? null }),
    }));
  },
};

/** Each parent is read once, however many children it has. */
function threadFinder(files: Map<string, LogFile>, checkpoints: Checkpoints): FindThread {
  const read = new Map<string, Rollout | undefined>();
  return (id) => {
    if (read.has(id)) return read.get(id);
    const file = files.get(id) ?? [...files].find(([name]) => name.endsWith(`-${id}`))?.[1];
    try {
      read.set(id, file && readRollout(file, checkpoints));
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
      readRecords(path, ['thread_name'], ({ id, thread_name }) =>
        titles.set(id, textOf(thread_name) ?? titles.get(id)),
      );
    } catch (error) {
      report(path, error);
    }
  }
  return titles;
}

function readThread(rollout: Rollout, findThread: FindThread): Reading {
  const { meta, calls, startedAt, malformedLines } = rollout;
  if (!meta) return { ...blankReading(), malformedLines };
  const start = countReplayedCalls(rollout, findThread);
  const scope = markOf(meta.id);
  const markOfCall = ({ at, figures }: Rollout['calls'][number]) => markOf(`${at} ${figures}`, scope);
  return {
    ...blankReading(),
    sessionId: rootOf(meta, findThread),
    isChild: meta.parentId !== undefined,
    subagents: meta.parentId ? 1 : 0,
    directory: meta.directory ?? null,
    startedAt,
    isUncertain: start === undefined,
    malformedLines,
    formerMarks: calls.slice(0, start ?? 0).map(markOfCall),
    responses: calls.slice(start).map((call) => {
      const { at = startedAt, model, tokens } = call;
      const mark = markOfCall(call);
      return { at, model, tokens, mark, sharedMark: mark, cost: null, longCacheWrite: 0 };
    }),
  };
}

/** How many of the calls are replayed history, or undefined if nothing tells. */
function countReplayedCalls(rollout: Rollout, findThread: FindThread) {
  const { meta, calls, replayedId, beforeOwnId, beforeLiveTurn, beforePossiblyLiveTurn = 0 } = rollout;
  const originId = meta?.forkedFromId ?? meta?.parentId ?? (replayedId === meta?.id ? undefined : replayedId);
  if (!originId || calls.length === 0) return 0;
  if (beforeOwnId !== undefined) return beforeOwnId;

  const origin = findThread(originId);
  const isOriginReplayed = replayedId === originId;
  // A subagent may begin with no history at all.
  const hasHistory = isOriginReplayed || meta?.forkedFromId !== undefined;
  const inherited = new Set(origin?.calls.map(({ figures }) => figures));
  const isInherited = calls.map(({ figures }) => inherited.has(figures));
  // The parent's log may have lost its start, its end, or every call, so only the calls that it still has prove a
  // replay.
  const first = isInherited.indexOf(true);
  if (first === 0 || (first > 0 && hasHistory)) {
    const end = isInherited.indexOf(false, first);
    return Math.max(end < 0 ? calls.length : end, isOriginReplayed ? beforePossiblyLiveTurn : 0);
  }
  if (isOriginReplayed) return beforeLiveTurn;
  return origin && !hasHistory ? 0 : undefined;
}

function rootOf(meta: NonNullable<Rollout['meta']>, findThread: FindThread) {
  const ancestry = [meta.id];
  for (let id = meta.parentId; id && !ancestry.includes(id); id = findThread(id)?.meta?.parentId) ancestry.push(id);
  return ancestry.at(-1) ?? meta.id;
}
