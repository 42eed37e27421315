import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Client, ImportStatus, LogProblem } from '@/domain/observed';
import { storableText } from '@/domain/storable';
import { Checkpoints } from './checkpoints';
import { markOf } from './marks';
import { Owners } from './owners';
import { type Log, READERS_VERSION, type Reading } from './reader';
import { findHomes, readers } from './readers';
import { emptyTally, type Tally, tally } from './tally';
import { labelOf } from './values';

const PATH_CHARACTERS = 4096;

export interface FoundLog extends Log {
  client: Client;
}

export interface LogsFound {
  sources: ImportStatus['sources'];
  problems: LogProblem[];
}

/** What is kept of a log once it is read. It never holds the text of a message. */
export interface LogSummary extends Pick<Reading, 'isChild' | 'subagents' | 'isUncertain' | 'malformedLines'> {
  key: string;
  path: string;
  stamp: string;
  client: Client;
  tally: Tally;
  /** Null if the log has no usage of its own. */
  session: {
    providerId: string;
    title: string | null;
    directory: string | null;
    startedAt: number;
    lastActiveAt: number;
  } | null;
}

const failureAt = (path: string, error: unknown): LogProblem => ({
  path,
  malformedLines: 0,
  error: messageOf(error),
});

/** Where to look for logs, and where to keep checkpoints. */
export interface LogLocations {
  environments: Environment[];
  /** Copies of the logs in sandboxes' home folders. */
  sandboxHomes?: string[];
  checkpointFolder: string;
}

export type LastRead = Pick<LogSummary, 'stamp' | 'isUncertain'>;

export function findLogs(locations: LogLocations): LogsFound & { logs: FoundLog[] } {
  const { environments, sandboxHomes = [], checkpointFolder } = locations;
  const sandboxes = sandboxHomes.map((HOME) => ({ HOME }));
  const checkpoints = new Checkpoints(checkpointFolder);
  const problems: LogProblem[] = [];
  const found = readers.map((reader) => {
    const { client } = reader;
    const folders = findHomes(reader, environments);
    const homes = [...findHomes(reader, sandboxes), ...folders];
    const logs = reader
      .list(homes, (path, error) => problems.push(failureAt(path, error)), checkpoints)
      .map((log) => ({
        ...log,
        client,
        key: labelOf(`${client} ${log.key}`, 600),
        stamp: `${markOf(log.stamp, READERS_VERSION)}`,
      }));
    // Two of a client's folders may hold the same log.
    return { client, folders, logs: [...new Map(logs.map((log) => [log.key, log])).values()] };
  });
  return {
    sources: found.map(({ logs, ...source }) => ({ ...source, logs: logs.length })),
    logs: found.flatMap(({ logs }) => logs),
    problems,
  };
}

/**
 * The logs that have changed. Uncertain logs are read again too when their client has a new log, which may be the
 * parent that they were missing.
 */
export function logsToRead(logs: FoundLog[], lastRead: Map<string, LastRead>) {
  const withNewLogs = new Set(logs.filter(({ key }) => !lastRead.has(key)).map(({ client }) => client));
  return logs.filter(({ key, stamp, client }) => {
    const last = lastRead.get(key);
    return last?.stamp !== stamp || (last.isUncertain && withNewLogs.has(client));
  });
}

export function tidyCheckpoints({ checkpointFolder }: LogLocations, logs: FoundLog[]) {
  new Checkpoints(checkpointFolder).keepOnly(logs.flatMap(({ path, paths }) => paths ?? path));
}

/**
 * A log's result, worked out as if it repeated no other log. It is valid unless another has counted an `assumed` mark.
 */
export interface Guess {
  result: LogSummary | LogProblem;
  assumed: Float64Array;
}

function readLog(log: FoundLog, before: Tally | undefined, isTaken: (mark: number) => boolean) {
  try {
    const reading = log.read();
    return summarise(log, reading, tally(before ?? emptyTally, reading, isTaken));
  } catch (error) {
    return failureAt(log.path, error);
  }
}

/** Does not depend on earlier logs, so any thread can call it. Most logs repeat no other, so most guesses are valid. */
export function guess(log: FoundLog, before: Tally | undefined): Guess {
  const assumed: number[] = [];
  const result = readLog(log, before, (mark) => {
    assumed.push(mark);
    return false;
  });
  return { result, assumed: new Float64Array(assumed) };
}

/** Counts each response for the first of the logs that has it. A log whose guess does not hold is read again. */
export function* readLogs(
  logs: FoundLog[],
  known: Map<string, Tally>,
  guessAt: (index: number) => Guess | undefined,
): Generator<LogSummary | LogProblem> {
  const owners = new Owners();
  const take = (key: string, { current, sealed }: Tally) => {
    for (const { marks } of [current, sealed]) owners.take(key, marks);
  };
  for (const [key, counted] of known) take(key, counted);

  for (const [index, log] of logs.entries()) {
    const isTaken = owners.besides(log.key);
    const guessed = guessAt(index);
    const result =
      guessed && !guessed.assumed.some(isTaken) ? guessed.result : readLog(log, known.get(log.key), isTaken);
    if ('tally' in result) take(log.key, result.tally);
    yield result;
  }
}

/** Sorts by rank, so that an original is read before the logs that copy its responses. */
export function inOrder(logs: FoundLog[]) {
  const ranked = logs.map((log) => {
    try {
      return { log, rank: log.rank?.() ?? [] };
    } catch {
      // Reading it fails too, and is reported.
      return { log, rank: [] };
    }
  });
  const compare = (a: number[], b: number[]) =>
    a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? a.length - b.length;
  return ranked.sort((a, b) => compare(a.rank, b.rank)).map(({ log }) => log);
}

function summarise({ key, path, stamp, client }: FoundLog, reading: Reading, counted: Tally): LogSummary {
  const { sessionId, title, directory, responses, statement, isChild, subagents, isUncertain, malformedLines } =
    reading;
  const times = responses.map(({ at }) => at).concat(statement?.at ?? [], reading.startedAt ?? []);
  const hasUsage = counted.current.rollups.length + counted.sealed.rollups.length > 0;
  const session =
    sessionId && hasUsage && times.length > 0
      ? {
          providerId: labelOf(sessionId),
          title: (!isChild && title && labelOf(title, limits.titleCharacters)) || null,
          directory: directory && storableText(directory.slice(0, PATH_CHARACTERS)),
          startedAt: times.reduce((a, b) => Math.min(a, b)),
          lastActiveAt: times.reduce((a, b) => Math.max(a, b)),
        }
      : null;
  return { key, path, stamp, client, session, tally: counted, isChild, subagents, isUncertain, malformedLines };
}
