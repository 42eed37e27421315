import type { Command } from 'commander';
import { callServer } from './client';
import { columns } from './output';

export function addCiTokenCommands(program: Command) {
  const tokens = program.command('ci-token').description('tokens with which CI posts results');
  tokens
    .command('create <name>')
    .description('make one; it is shown only now')
    .action((name: string, _options, command) =>
      callServer(
        command,
        (api) => api.ciTokens.create.mutate({ name }),
        ({ token }) => token,
      ),
    );
  tokens
    .command('list')
    .description('show the tokens’ names')
    .action((_options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.ciTokens.list.query() }),
        ({ items }) =>
          columns([['ID', 'NAME', 'CREATED'], ...items.map(({ id, name, createdAt }) => [id, name, createdAt])]),
      ),
    );
  tokens
    .command('revoke <id>')
    .description('end a token')
    .action((id: string, _options, command) =>
      callServer(
        command,
        (api) => api.ciTokens.revoke.mutate({ id }),
        () => 'Revoked.',
      ),
    );
}
