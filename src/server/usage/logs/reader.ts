import type { Environment } from '@/common/environment';
import type { Client } from '@/domain/observed';
import type { Tokens } from '@/domain/usage';
import type { Checkpoints } from './checkpoints';

/** Raise it when a reader counts differently, or saves something else. Every log is then read once more. */
export const READERS_VERSION = 2;

export const UNKNOWN_MODEL = 'unknown';

export interface Spending {
  model: string;
  tokens: Tokens;
  /** The client's own figure, in US dollars. */
  cost: number | null;
}

/** One call of a model. Its marks (see marks.ts) are all that is kept of it. */
export interface Response extends Spending {
  at: number;
  /** The part of `cacheWrite` that lasts an hour, and costs more. */
  longCacheWrite: number;
  /** Identifies the response within its log, and is the same at every reading. */
  mark: number;
  /** The mark that a copy of this response would have in another log. */
  sharedMark: number;
  /** The original's mark, if the log says that this response is a copy. */
  originalMark?: number;
}

/** A client's running total for a session. */
export interface Statement {
  at: number;
  models: Spending[];
  /** The marks of the log's earlier statements, followed by this one's. */
  marks: number[];
  /** The client logs responses too, so what the total exceeds them by is unattributed. */
  isItemised: boolean;
  includes(response: Response, isCopy: boolean): boolean;
}

export interface Reading {
  /** The provider's id of the root session. Null for a file that is no session. */
  sessionId: string | null;
  /** A subagent's own log, whose title and folder are not the session's. */
  isChild: boolean;
  subagents: number;
  title: string | null;
  directory: string | null;
  startedAt: number | null;
  responses: Response[];
  /**
   * Marks that an earlier reading may have counted and this one leaves out on purpose: replayed history, or a response
   * that now has another mark. Their absence does not mean that lines were lost.
   */
  formerMarks?: number[];
  statement: Statement | null;
  isUncertain: boolean;
  malformedLines: number;
}

/** What is read as a whole: a file, a session's files, or a row. */
export interface Log {
  /** Stays the same when its file is moved or compressed. */
  key: string;
  path: string;
  /** Its files, if it has several. */
  paths?: string[];
  /** Changes whenever its content may have. */
  stamp: string;
  /** Logs with lower numbers are read first, and so keep the responses that later ones repeat. */
  rank?(): number[];
  read(): Reading;
}

export type ReportFailure = (path: string, error: unknown) => void;

export interface LogReader {
  client: Client;
  /** Where the client keeps its files. They need not exist. */
  homes(env: Environment, userHome: string): string[];
  list(homes: string[], report: ReportFailure, checkpoints: Checkpoints): Log[];
}

export const blankReading = (): Reading => ({
  sessionId: null,
  isChild: false,
  subagents: 0,
  title: null,
  directory: null,
  startedAt: null,
  responses: [],
  statement: null,
  isUncertain: false,
  malformedLines: 0,
});
