import type { Command } from 'commander';
import { callServer } from './client';
import { columns } from './output';

export function addProjectCommands(program: Command) {
  const project = program.command('project').description('list and create projects');
  project
    .command('list')
    .description('show every project')
    .action((_options, command) =>
      callServer(
        command,
        async (api) => ({ items: (await api.project.me.query()).projects.map(({ id, name }) => ({ id, name })) }),
        ({ items }) => columns([['ID', 'NAME'], ...items.map(({ id, name }) => [id, name])]),
      ),
    );

  project
    .command('create <name>')
    .description('make a project, with its own people, agents, repositories and workflows')
    .option('--sandbox', 'switch its sandbox on')
    .action((name: string, { sandbox }: { sandbox?: boolean }, command) =>
      callServer(
        command,
        (api) => api.project.create.mutate({ name, sandbox }),
        () => `Created ${name}. Act in it with --project.`,
      ),
    );
}
