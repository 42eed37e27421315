import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import type { Message } from '@/domain/message';
import { type Api, callServer } from './client';

interface HistoryOptions {
  session?: string;
  message?: string;
  title?: string;
  keepFiles?: boolean;
  requestKey?: string;
}

/** Finds a message by its number among those sent to the agent: 1 is the first, and -1 the last. */
async function findSent(api: Api, taskId: string, pinnedSessionId: string | undefined, typed: string) {
  let sessionId = pinnedSessionId;
  let page: Message[] = [];
  const positions: number[] = [];
  do {
    const reply = await api.chat.transcript.query({ taskId, sessionId, before: page[0]?.position });
    sessionId = reply.sessionId ?? undefined;
    page = reply.messages;
    positions.unshift(...page.filter(({ body }) => body.kind === 'user').map(({ position }) => position));
  } while (page[0] && page[0].position > 1);

  const number = /^-?[1-9]\d*$/.test(typed) ? Number(typed) : null;
  const position = number && positions.at(number > 0 ? number - 1 : number);
  if (!position) {
    const count = `Messages sent to this agent: ${positions.length}.`;
    throw new AppError('validation', `--message ${typed} names none. ${count} The first is 1, and the last is -1.`);
  }
  return { sessionId, position };
}

export function addHistoryCommands(sessionCommand: (usage: string, description: string) => Command) {
  sessionCommand('edit <task> <text>', 'replace a message, taking the chat and the files back to it')
    .option('--message <number>', 'which sent message: 1 is the first, -1 the last', '-1')
    .option('--keep-files', 'leave the files as they are now')
    .action((taskId: string, text: string, { session, message = '-1', keepFiles }: HistoryOptions, command) =>
      callServer(
        command,
        async (api) =>
          api.history.resend.mutate({ taskId, ...(await findSent(api, taskId, session, message)), text, keepFiles }),
        ({ sessionId }) => `The chat goes on as ${sessionId}.`,
      ),
    );

  sessionCommand('fork <task> <text>', 'go on in a new task, with the chat, its files and its checks')
    .option('--message <number>', 'fork just before this sent message: 1 is the first, -1 the last')
    .option('--title <title>', 'the new task’s title')
    .option('--keep-files', 'start from the files as they are now')
    .option('--request-key <key>', 'a retry with the same key makes no second fork')
    .action(
      (taskId: string, text: string, { session, message, title, keepFiles, requestKey }: HistoryOptions, command) =>
        callServer(
          command,
          async (api) => {
            const point =
              message === undefined ? { sessionId: session } : await findSent(api, taskId, session, message);
            return api.history.fork.mutate({ taskId, ...point, text, title, keepFiles, requestKey });
          },
          ({ id }) => `Forked as ${id}.`,
        ),
    );
}
