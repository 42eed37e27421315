import type { DiffRow } from './diff';

export interface ThreadComment {
  id: string;
  author: string;
  text: string;
  url: string | null;
  createdAt: string;
}

/** A reply that a person wrote here, until the forge shows it as a comment. */
export interface ThreadReply {
  id: string;
  author: string;
  text: string;
  state: 'pending' | 'failed' | 'posted';
  problem: string | null;
  createdAt: string;
}

/** Reviewers' comments on one line of a pull request, or one comment on the whole. */
export interface ReviewThread {
  id: string;
  repositoryId: string;
  /** The pull request's. */
  number: number;
  /** Null for a review's own text, and for a comment on the whole. */
  file: string | null;
  line: number | null;
  side: 'old' | 'new';
  /** The diff as the reviewer saw it. It ends at the line. */
  hunk: string | null;
  isResolved: boolean;
  isOutdated: boolean;
  /** Empty if the thread was deleted while a reply to it was on its way. */
  comments: ThreadComment[];
  replies: ThreadReply[];
  /** Set while the agent has been sent all that reviewers say in it. */
  sent: { by: string; at: string } | null;
  /** What the agent said to it, until someone replies. It is only a draft, which a person may post. */
  answer: string | null;
}

type Place = Pick<ReviewThread, 'line' | 'side' | 'hunk' | 'isOutdated'>;

/**
 * The row of the task's diff that a thread is about. Its line counts in the pull request's files, which the task's may
 * differ from. So the row must read as the reviewer saw it, and one that has moved is taken only if it is the only one.
 */
export function rowOfThread(thread: Place, rows: DiffRow[], { filesDiffer }: { filesDiffer: boolean }) {
  const { line, side, hunk, isOutdated } = thread;
  if (isOutdated || line === null) return undefined;
  const lineOf = (row: DiffRow) => (side === 'old' ? row.oldLine : row.newLine);
  const atLine = rows.find((row) => lineOf(row) === line);
  const seen = hunk
    ?.split(/\r?\n/)
    .findLast((text) => /^[ +-]/.test(text))
    ?.slice(1)
    .trimEnd();
  if (seen === undefined) return filesDiffer ? undefined : atLine;
  if (atLine?.text.trimEnd() === seen) return atLine;
  const same = rows.filter((row) => lineOf(row) !== null && row.text.trimEnd() === seen);
  if (same.length === 1 && seen !== '') return same[0];
  return filesDiffer ? undefined : atLine;
}
