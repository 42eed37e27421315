import { json } from 'node:stream/consumers';
import { Argument, type Command } from 'commander';
import { messageOf } from '@/domain/error';
import { SESSION_TOKEN_VARIABLE } from '@/domain/local-api';
import { type Client, clients } from '@/domain/observed';
import { fieldsOf, textOf } from '@/server/usage/logs/values';
import { connect } from '../client';
import { type CommonOptions, commonOptions } from '../command';
import { checkNameIn, exitCodeIn } from './hook-event';

const TIMEOUT_MS = 5000;

export function addHookCommand(program: Command) {
  program
    .command('hook', { hidden: true })
    .addArgument(new Argument('<client>').choices(clients))
    .action(async (client: Client, _options, command: Command) => {
      // A hook must never hold up the person's agent, so this process always exits soon, and with code 0.
      setTimeout(() => process.exit(), TIMEOUT_MS).unref();
      await handle(client, commonOptions(command)).catch((error) => console.error(`taskproof: ${messageOf(error)}`));
    });
}

async function handle(client: Client, options: CommonOptions) {
  const event = fieldsOf(await json(process.stdin)) ?? {};
  const session = textOf(event.session_id);
  // An agent that we launched has its own tools, and its checks are run for it.
  if (!session || process.env[SESSION_TOKEN_VARIABLE]) return;

  const hookEventName = event.hook_event_name;
  if (hookEventName === 'SessionStart' || hookEventName === 'BeforeAgent') {
    const additionalContext = `Taskproof follows this session. To put progress or a check on record, call its record_section or record_check tool with client "${client}" and session "${session}".`;
    return console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }));
  }
  const name = checkNameIn(textOf(fieldsOf(event.tool_input)?.command) ?? '');
  const exitCode = exitCodeIn(event);
  if (name === undefined || exitCode === undefined) return;
  const result = { client, session, directory: textOf(event.cwd), name, exitCode };
  await connect(options, (api) => api.observed.hookResult.mutate(result));
}
