import { Argument, type Command, Option } from 'commander';
import { renderUnicodeCompact } from 'uqr';
import { type Role, roles } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { type IssuedLink, linkUrl } from '@/domain/one-time-link';
import { type Api, callServer, findServer } from './client';
import { commonOptions } from './command';
import { columns } from './output';

/** With no address that other devices reach, the link is for a browser on this machine. */
async function withUrl<Link extends IssuedLink>(command: Command, { token, origins, isPublic: _, ...link }: Link) {
  return { ...link, url: linkUrl(origins[0] ?? (await findServer(commonOptions(command))).url, token) };
}

async function pair(api: Api) {
  const { token, origins, expiresAt } = await api.account.pair.mutate();
  const [url, ...others] = origins.map((origin) => linkUrl(origin, token));
  if (url) return { url, others, expiresAt };
  throw new AppError(
    'precondition',
    'The server listens on this machine only, so no phone can reach it. Start it with --host 0.0.0.0, or with --public-url behind a proxy.',
  );
}

function addPeopleCommands(team: Command) {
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

function addProjectCommands(project: Command) {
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

export function addTeamCommands(program: Command) {
  addPeopleCommands(program.command('team').description('invite people and set their roles'));
  addProjectCommands(program.command('project').description('list and create projects'));

  program
    .command('pair')
    .description('show a QR code that signs a phone in as the owner')
    .action((_options, command) =>
      callServer(command, pair, ({ url, others }) =>
        [
          renderUnicodeCompact(url, { border: 2 }),
          `Scan it with the phone’s camera, or open the link. It works once, for ${limits.linkMinutes} minutes.\n`,
          ...[url, ...others].map((link) => `  ${link}`),
        ].join('\n'),
      ),
    );

  program
    .command('recover [email]')
    .description('make a link that sets a new password, by default the owner’s')
    .action((email: string | undefined, _options, command) =>
      callServer(
        command,
        async (api) => withUrl(command, await api.account.recover.mutate({ email })),
        (link) =>
          `Open this link within ${limits.linkMinutes} minutes to set a new password for ${link.email}:\n\n  ${link.url}`,
      ),
    );
}
