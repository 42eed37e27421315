import { Argument, type Command } from 'commander';
import { limits } from '@/domain/limits';
import { type Message, type PermissionKind, permissionKinds } from '@/domain/message';
import { toPlain } from '@/domain/plain-transcript';
import { addHistoryCommands } from './chat-history';
import { describeChat } from './chat-output';
import { type Api, callServer } from './client';
import { fillForm } from './fill-form';

interface ChatOptions {
  session?: string;
  requestKey?: string;
}

async function readLog(api: Api, taskId: string, pinnedSessionId: string | undefined) {
  const limit = limits.largestPage;
  const {
    sessionId,
    messages: last,
    queue,
  } = await api.chat.transcript.query({ taskId, sessionId: pinnedSessionId, limit });
  let messages: Message[] = last;
  while (sessionId && messages[0] && messages[0].position > 1) {
    const earlier = await api.chat.transcript.query({ taskId, sessionId, limit, before: messages[0].position });
    messages = [...earlier.messages, ...messages];
  }
  return {
    sessionId,
    messages: messages.map(toPlain).filter((plain) => plain !== null),
    queue: queue.map(({ id, text }) => ({ id, text })),
  };
}

export function addChatCommands(program: Command) {
  const chat = program.command('chat').description('talk to a task’s agent');
  const sessionCommand = (usage: string, description: string) =>
    chat
      .command(usage)
      .description(description)
      .option('--session <id>', 'a session other than the task’s current one');

  sessionCommand('send <task> <text>', 'send a message, resuming the chat if it is completed')
    .option('--request-key <key>', 'a retry with the same key is not sent again')
    .action((taskId: string, text: string, { session: sessionId, requestKey }: ChatOptions, command) =>
      callServer(command, (api) => api.chat.send.mutate({ taskId, sessionId, text, requestKey }), describeChat),
    );

  sessionCommand('log <task>', 'print the transcript').action((taskId: string, { session }: ChatOptions, command) =>
    callServer(
      command,
      (api) => readLog(api, taskId, session),
      ({ messages, queue }) =>
        [...messages.map(({ role, text }) => `${role}: ${text}`), ...queue.map(({ text }) => `queued: ${text}`)].join(
          '\n\n',
        ),
    ),
  );

  sessionCommand('answer <task>', 'answer the open permission request')
    .addArgument(new Argument('<kind>').choices(permissionKinds))
    .action((taskId: string, kind: PermissionKind, { session: sessionId }: ChatOptions, command) =>
      callServer(command, (api) => api.chat.answer.mutate({ taskId, sessionId, kind }), describeChat),
    );

  sessionCommand(
    'fill <task> [answers...]',
    'answer the agent’s open form, as FIELD=VALUE; "chat log" names its fields',
  )
    .option('--stdin <field>', 'read this field from standard input, which keeps a secret off the command line')
    .action((taskId: string, answers: string[], { session, stdin }: ChatOptions & { stdin?: string }, command) =>
      callServer(command, (api) => fillForm(api, { taskId, sessionId: session }, answers, stdin), describeChat),
    );

  sessionCommand('decline <task>', 'decline the agent’s open form').action(
    (taskId: string, { session: sessionId }: ChatOptions, command) =>
      callServer(command, (api) => api.chat.declineForm.mutate({ taskId, sessionId }), describeChat),
  );

  chat
    .command('new <task> <agent> [text]')
    .description('start a new conversation in the task’s workspace')
    .action((taskId: string, agentId: string, text: string | undefined, _options, command) =>
      callServer(command, (api) => api.chat.newAgent.mutate({ taskId, agentId, text }), describeChat),
    );

  addHistoryCommands(sessionCommand);

  const actions = {
    resume: 'resume a completed chat, with its memory',
    restart: 'restart a failed or cancelled session',
    stop: 'stop the running turn',
    end: 'end the chat and its agent; it can be resumed',
  };
  for (const name of Object.keys(actions) as (keyof typeof actions)[]) {
    sessionCommand(`${name} <task>`, actions[name]).action(
      (taskId: string, { session: sessionId }: ChatOptions, command) =>
        callServer(command, (api) => api.chat[name].mutate({ taskId, sessionId }), describeChat),
    );
  }
}
