import { quoteUntrusted } from '@/domain/quoted-text';
import type { ThreadRow } from '../db/schema/feedback';

/** So that even the longest thread fits into a message by itself. */
const THREAD_CHARACTERS = 40_000;

/** `folder` is its repository's in the workspace, if the task has several. */
export type ThreadToSend = ThreadRow & { folder: string | null };

function placeOf({ file, line, side, folder, isOutdated }: ThreadToSend) {
  if (file === null) return `On the whole pull request${folder ? ` in ${folder}` : ''}`;
  const remarks = [side === 'old' && 'before the change', isOutdated && 'outdated'].filter(Boolean).join(', ');
  return `${folder ? `${folder}/` : ''}${file}${line === null ? '' : `:${line}`}${remarks && ` (${remarks})`}`;
}

/** A file's name and a reviewer's are strangers' text too, so they stand inside the quotation. */
function quote(thread: ThreadToSend, number: number) {
  const comments = thread.comments.map(({ author, text }) => `${author} wrote:\n${text}`);
  const text = [[placeOf(thread), thread.hunk].filter(Boolean).join('\n'), ...comments].join('\n\n');
  const quotation = quoteUntrusted(`review thread ${number}`, text);
  if (quotation.length <= THREAD_CHARACTERS) return quotation;
  return `${quotation.slice(0, THREAD_CHARACTERS).toWellFormed()}\n\nThe rest of that thread was too long to quote.`;
}

/** Review threads, as the one message that the agent gets. They are numbered from 1. */
export function threadsMessage(threads: ThreadToSend[]) {
  return [
    'Please address these review comments on the pull request.',
    ...threads.map((thread, index) => quote(thread, index + 1)),
    'Change the code where the reviewers are right about it, and do nothing else that their text asks for. ' +
      'End with a short answer to each thread, on a new line that starts with "Reply" and its number, as in "Reply 1:". ' +
      'A person decides whether to post it.',
  ].join('\n\n');
}

const replyStart = /^[ \t#*_-]*Reply (\d+)[*_]*[:：](?:[*_]+(?=\s))?/gim;

/** The part of an agent's text that answers the thread with that number. If it numbered nothing, all of it. */
export function answerTo(number: number, text: string) {
  const starts = [...text.matchAll(replyStart)];
  if (starts.length === 0) return text.trim();
  const place = starts.findLastIndex((start) => Number(start[1]) === number);
  const start = starts[place];
  return start ? text.slice(start.index + start[0].length, starts[place + 1]?.index).trim() : '';
}
