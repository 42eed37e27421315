import { type Command, Option } from 'commander';
import { fallbackProblemText, isPast, type LimitWait } from '@/domain/usage-limit';
import { callServer } from './client';
import { number } from './option-values';

interface LimitOptions {
  session?: string;
  requestKey?: string;
}

const localTime = (time: string) =>
  new Date(time).toLocaleString('en-GB', {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });

function describeReset(resetsAt: string | null) {
  if (!resetsAt) return 'Limit reached, with no known reset time.';
  return isPast(resetsAt, new Date()) ? 'The limit has reset.' : `Limit reached, resets at ${localTime(resetsAt)}.`;
}

export const describeLimitWait = ({ resetsAt, continuesAt, fallback }: LimitWait) =>
  [
    describeReset(resetsAt),
    fallback && `The fallback, ${fallback.name}, ${fallbackProblemText[fallback.problem]}.`,
    continuesAt ? `It goes on by itself at ${localTime(continuesAt)}.` : 'It waits for you: see "taskproof limit".',
  ]
    .filter(Boolean)
    .join(' ');

const describeChat = (chat: { sessionId: string; state: string; limitWait: LimitWait | null }) =>
  chat.limitWait ? describeLimitWait(chat.limitWait) : `${chat.sessionId} is ${chat.state.replaceAll('_', ' ')}.`;

const addressOf = (taskId: string, { session, requestKey }: LimitOptions) => ({
  taskId,
  sessionId: session,
  requestKey,
});

export function addLimitCommands(program: Command) {
  const limit = program.command('limit').description('go on with a task whose agent reached its usage limit');
  const limitCommand = (usage: string, description: string) =>
    limit
      .command(usage)
      .description(description)
      .option('--session <id>', 'which chat, if several wait')
      .option('--request-key <key>', 'a retry with the same key is not carried out again');

  limitCommand('continue <task>', 'continue by itself, once, when the limit resets')
    .addOption(new Option('--in <minutes>', 'after this delay instead').argParser(number).conflicts('now'))
    .option('--now', 'try at once instead')
    .action((taskId: string, options: LimitOptions & { in?: number; now?: boolean }, command) => {
      const address = addressOf(taskId, options);
      return callServer(
        command,
        ({ usageLimits }) =>
          options.now
            ? usageLimits.tryNow.mutate(address)
            : usageLimits.continueLater.mutate({ ...address, inMinutes: options.in }),
        describeChat,
      );
    });

  limitCommand('switch <task> <agent>', 'continue now with another agent').action(
    (taskId: string, agentId: string, options: LimitOptions, command) =>
      callServer(
        command,
        (api) => api.usageLimits.switchAgent.mutate({ ...addressOf(taskId, options), agentId }),
        describeChat,
      ),
  );

  limitCommand('cancel <task>', 'do not continue by itself').action((taskId: string, options: LimitOptions, command) =>
    callServer(command, (api) => api.usageLimits.cancelContinue.mutate(addressOf(taskId, options)), describeChat),
  );
}
