import { firstLine } from '@/domain/first-line';
import { markdownWriter } from '@/domain/markdown-text';
import type { ReplyRow, ThreadRow } from '../db/schema/feedback';

// On a line of its own, so that a reviewer who quotes the reply does not pass for it.
const marker = /^<!-- taskproof:(reply_\w+) -->\r?$/m;

export const markedReplyId = (body: string) => body.match(marker)?.[1];

export const withoutMarker = (body: string) => body.replace(marker, '').trimEnd();

const markdown = markdownWriter(new Map());

/** The comment that a reply becomes. One on the whole pull request has no thread on the forge, so it says what it answers. */
export function replyBody(reply: ReplyRow, thread: ThreadRow, { isPersonal }: { isPersonal: boolean }) {
  const answered = thread.file === null ? thread.comments[0] : undefined;
  return [
    answered && `> ${markdown.text(`${answered.author}: ${firstLine(answered.text)}`)}`,
    !isPersonal && `**${markdown.text(reply.author)}** replied in Taskproof:`,
    reply.text,
    `<!-- taskproof:${reply.id} -->`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
