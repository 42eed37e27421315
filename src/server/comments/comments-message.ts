import { type CommentThread, type LinesPlace, type LinesSubject, lineRange } from '@/domain/comment';
import { onOneLine } from '@/domain/quoted-text';

const QUOTED_LINES = 12;

export interface ThreadToSend extends CommentThread {
  /** Undefined if the files could not be read, or it is not on lines. */
  place: LinesPlace | undefined;
  /** Its repository's folder in the workspace, if the task has several. */
  folder: string | undefined;
}

/** In a prompt, `@path` attaches that file, and `@Ana` is no path. */
const withoutMentions = (text: string) => text.replace(/(?<=^|\s)@(?=\S)/g, '\\@');

function quoted(lines: string[]) {
  const omitted = lines.length - QUOTED_LINES;
  const shown = omitted > 0 ? [...lines.slice(0, QUOTED_LINES), `(${omitted} more lines)`] : lines;
  return shown.map((line) => `> ${line}`.trimEnd());
}

function describeLines(subject: LinesSubject, { place, folder }: ThreadToSend) {
  const { path, start } = place ?? subject;
  const remarks = [subject.side === 'old' && 'removed lines', place === null && 'changed since'].filter(Boolean);
  const location = `${onOneLine(folder ? `${folder}/${path}` : path)}:${lineRange(start, subject.lines.length)}`;
  return [remarks.length > 0 ? `${location} (${remarks.join(', ')})` : location, ...quoted(subject.lines)];
}

function describeSubject(thread: ThreadToSend) {
  const { subject } = thread;
  if (subject.kind === 'lines') return describeLines(subject, thread);
  return subject.kind === 'plan' ? ['On your plan', ...quoted(subject.quote.split('\n'))] : ['On the whole task'];
}

/** Threads, as the one message that the agent gets. */
export function commentsMessage(threads: ThreadToSend[]) {
  const entries = threads.map((thread) => {
    const said = thread.comments.filter(({ text }) => text !== '').map(({ author, text }) => `${author}: ${text}`);
    return withoutMentions([...describeSubject(thread), ...said].join('\n'));
  });
  return ['Please address these review comments.', ...entries].join('\n\n');
}
