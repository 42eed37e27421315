import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Agent } from '@/domain/agent';
import { AppError } from '@/domain/error';
import { readOptions } from './agent-options';
import { type Api, callServer } from './client';
import { repeated } from './option-values';
import { columns } from './output';

const RECHECK_MS = 500;

interface AddOptions {
  env?: string[];
  name?: string;
  model?: string;
  mode?: string;
  option?: string[] | false;
  fallback?: string | false;
  allowUnattended?: boolean;
}

const describeAgent = ({ id, state, detail }: Agent) => [`${id}: ${state}`, detail].filter(Boolean).join('\n');

function ready(agent: Agent) {
  if (agent.state === 'ready') return agent;
  throw new AppError('precondition', agent.detail ?? `${agent.name} is ${agent.state}.`);
}

async function install(api: Api, id: string) {
  await api.agents.install.mutate({ id });
  for (;;) {
    const agent = (await api.agents.list.query()).find((candidate) => candidate.id === id);
    if (!agent) throw new AppError('not_found', `The agent ${id} was removed during its install.`);
    if (agent.state !== 'installing') return ready(agent);
    await pause(RECHECK_MS);
  }
}

export function addAgentCommands(program: Command) {
  const agent = program.command('agent').description('register and set up agents');

  agent
    .command('add <id> [argv...]')
    .description('register any ACP agent, or revise one: add ID [--env NAME]… -- ARGV…')
    .option('--env <name>', 'pass on this variable of the server’s (repeatable)', repeated)
    .option('--name <name>', 'the name that people see')
    .option('--allow-unattended', 'in scheduled runs, grant its permission requests instead of refusing them')
    .option('--no-allow-unattended')
    .option('--model <id>', 'the model to select after each start')
    .option('--mode <id>', 'the mode to select after each start')
    .option(
      '--option <id=value>',
      'an option to set after each start, such as effort=high (repeatable; replaces all)',
      repeated,
    )
    .option('--no-option', 'clear its options')
    .option('--fallback <id>', 'the agent that takes over when this one reaches its usage limit')
    .option('--no-fallback')
    .action((id: string, [first, ...args]: string[], options: AddOptions, command) => {
      // The agent starts in a task's workspace, where a relative path would mean something else.
      const argv = first === undefined ? undefined : [first.includes('/') ? resolve(first) : first, ...args];
      const { env: envNames, name, model, mode, option, fallback, allowUnattended: allowsUnattended } = options;
      const fields = { id, argv, envNames, name, model, mode, allowsUnattended };
      return callServer(
        command,
        async (api) =>
          api.agents.save.mutate({
            ...fields,
            options: option === undefined ? undefined : await readOptions(api, id, option || []),
            fallbackAgentId: fallback === false ? null : fallback,
          }),
        describeAgent,
      );
    });

  agent
    .command('list')
    .description('show each agent and its state')
    .action((_options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.agents.list.query() }),
        ({ items }) => columns([['ID', 'STATE', 'NAME'], ...items.map(({ id, state, name }) => [id, state, name])]),
      ),
    );

  agent
    .command('install <id>')
    .description('install a built-in agent into the data folder')
    .action((id: string, _options, command) => callServer(command, (api) => install(api, id), describeAgent));

  agent
    .command('check <id>')
    .description('start the agent once, to see that it works')
    .action((id: string, _options, command) =>
      callServer(command, (api) => api.agents.check.mutate({ id }).then(ready), describeAgent),
    );

  agent
    .command('remove <id>')
    .description('remove an agent that you added')
    .action((id: string, _options, command) =>
      callServer(
        command,
        (api) => api.agents.remove.mutate({ id }).then(() => ({ id })),
        () => `Removed ${id}.`,
      ),
    );
}
