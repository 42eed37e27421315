import type { Command } from 'commander';
import { renderUnicodeCompact } from 'uqr';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { linkUrl } from '@/domain/one-time-link';
import { type Api, callServer } from './client';
import { withUrl } from './link-url';

async function pair(api: Api) {
  const { token, origins, expiresAt } = await api.account.pair.mutate();
  const [url, ...others] = origins.map((origin) => linkUrl(origin, token));
  if (url) return { url, others, expiresAt };
  throw new AppError(
    'precondition',
    'The server listens on this machine only, so no phone can reach it. Start it with --host 0.0.0.0, or with --public-url behind a proxy.',
  );
}

export function addAccountCommands(program: Command) {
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
