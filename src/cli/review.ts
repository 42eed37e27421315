import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import type { ReviewThread } from '@/domain/review-thread';
import { type Api, callServer } from './client';

const said = (who: string, text: string) => `  ${who}: ${text.replaceAll('\n', '\n    ')}`;

function describeThread(thread: ReviewThread) {
  const { id, file, line, isResolved, isOutdated, sent, comments, replies, answer } = thread;
  const place = file === null ? 'on the whole' : [file, line].filter(Boolean).join(':');
  const marks = [isResolved && 'resolved', isOutdated && 'outdated', sent && 'sent to the agent'];
  return [
    [id, place, ...marks].filter(Boolean).join('  '),
    ...comments.map(({ author, text }) => said(author, text)),
    ...replies.map(({ author, text, state, problem }) =>
      said(`${author} (${problem ? `${state}: ${problem}` : state})`, text),
    ),
    ...(answer ? [said('The agent’s draft', answer)] : []),
  ].join('\n');
}

async function unsentThreadIds(api: Api, taskId: string) {
  const threads = await api.feedback.threads.query({ taskId });
  const unsent = threads.filter(({ isResolved, sent, comments }) => !isResolved && !sent && comments.length > 0);
  if (unsent.length === 0) throw new AppError('precondition', 'This task has no unresolved thread that is not sent.');
  return unsent.map(({ id }) => id);
}

export function addReviewCommands(program: Command) {
  const review = program.command('review').description('what reviewers say on a task’s pull request');

  review
    .command('list <task>')
    .description('list its threads, with their comments')
    .action((taskId: string, _options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.feedback.threads.query({ taskId }) }),
        ({ items }) => items.map(describeThread).join('\n\n') || 'No review comments.',
      ),
    );

  review
    .command('send <task> [threads...]')
    .description('send threads to the task’s agent; without ids, all that are unresolved and not sent')
    .action((taskId: string, named: string[], _options, command) => {
      const send = async (api: Api) => {
        const threadIds = named.length > 0 ? named : await unsentThreadIds(api, taskId);
        return api.feedback.send.mutate({ taskId, threadIds });
      };
      return callServer(command, send, () => 'Sent.');
    });

  review
    .command('reply <task> <thread> <text>')
    .description('reply in a thread')
    .action((taskId: string, threadId: string, text: string, _options, command) =>
      callServer(
        command,
        (api) => api.feedback.reply.mutate({ taskId, threadId, text }),
        () => `The reply is stored, and on its way. "taskproof review list ${taskId}" shows whether it has arrived.`,
      ),
    );
}
