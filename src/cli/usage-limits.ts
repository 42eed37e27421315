import { type Command, Option } from 'commander';
import type { LimitWait } from '@/domain/usage-limit';
import { describeChat, describeLimitWait } from './chat-output';
import { callServer } from './client';
import { number } from './option-values';

interface LimitOptions {
  session?: string;
  requestKey?: string;
}

const describeWaitOrChat = (chat: { sessionId: string; state: string; limitWait: LimitWait | null }) =>
  chat.limitWait ? describeLimitWait(chat.limitWait) : describeChat(chat);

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
        describeWaitOrChat,
      );
    });

  limitCommand('switch <task> <agent>', 'continue now with another agent').action(
    (taskId: string, agentId: string, options: LimitOptions, command) =>
      callServer(
        command,
        (api) => api.usageLimits.switchAgent.mutate({ ...addressOf(taskId, options), agentId }),
        describeWaitOrChat,
      ),
  );

  limitCommand('cancel <task>', 'do not continue by itself').action((taskId: string, options: LimitOptions, command) =>
    callServer(command, (api) => api.usageLimits.cancelContinue.mutate(addressOf(taskId, options)), describeWaitOrChat),
  );
}
