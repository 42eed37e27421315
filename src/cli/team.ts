import { Argument, type Command, Option } from 'commander';
import { type Role, roles } from '@/domain/access';
import { limits } from '@/domain/limits';
import { callServer } from './client';
import { withUrl } from './link-url';
import { columns } from './output';

export function addTeamCommands(program: Command) {
  const team = program.command('team').description('invite people and set their roles');
  team
    .command('list')
    .description('show the project’s people and open invitations')
    .action((_options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.team.list.query(), invitations: await api.team.invitations.query() }),
        ({ items, invitations }) =>
          columns([
            ['NAME', 'ROLE', 'EMAIL OR INVITATION'],
            ...items.map(({ name, role, email }) => [name, role, email ?? '']),
            ...invitations.map(({ id, role, note }) => [note || '(invited)', role, id]),
          ]),
      ),
    );

  team
    .command('invite')
    .description('make a link that lets one person in')
    .addOption(new Option('--role <role>').choices(roles).default('member'))
    .option('--note <text>', 'whom it is for')
    .action((input: { role: Role; note?: string }, command) =>
      callServer(
        command,
        async (api) => withUrl(command, await api.team.invite.mutate(input)),
        ({ url, role }) =>
          `This link lets one person join as ${role}, within ${limits.invitationDays} days:\n\n  ${url}`,
      ),
    );

  team
    .command('withdraw <invitation>')
    .description('withdraw an invitation')
    .action((id: string, _options, command) =>
      callServer(
        command,
        (api) => api.team.withdraw.mutate({ id }),
        () => `Withdrew ${id}.`,
      ),
    );

  team
    .command('role <email>')
    .addArgument(new Argument('<role>').choices(roles))
    .description('change someone’s role')
    .action((person: string, role: Role, _options, command) =>
      callServer(
        command,
        (api) => api.team.setRole.mutate({ person, role }),
        ({ name }) => `${name} is now: ${role}.`,
      ),
    );

  team
    .command('remove <email>')
    .description('remove someone from the project, and end their sockets, terminals and tokens')
    .action((person: string, _options, command) =>
      callServer(
        command,
        (api) => api.team.remove.mutate({ person }),
        ({ name }) => `Removed ${name}.`,
      ),
    );
}
