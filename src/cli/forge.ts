import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import {
  defaultForgeUrls,
  type Forge,
  type ForgeKind,
  type ForgeProblem,
  type ForgeWebhook,
  forgeKinds,
  forgeNames,
} from '@/domain/forge';
import { isUnencrypted, normalizeForgeUrl } from '@/domain/forge-address';
import { tokenScopes, webhookEvents } from '@/domain/forge-setup';
import { type Api, callServer } from './client';
import { columns } from './output';
import { readToken } from './read-token';

// A refusal never repeats an argument, since someone may have put their token there.

function kindOf(typed: string) {
  const name = typed.toLowerCase();
  const kind = forgeKinds.find((known) => known === (name === 'forgejo' ? 'gitea' : name));
  if (!kind) throw new AppError('validation', 'The kind of forge must be github, gitlab or gitea.');
  return kind;
}

/** By its id, address or kind. If none was typed, the project must have exactly one forge. */
async function findForge(api: Api, typed?: string) {
  const forges = await api.forges.list.query();
  const isMeant = ({ id, kind, url }: Forge) =>
    typed === undefined || typed === id || typed.toLowerCase() === kind || normalizeForgeUrl(typed) === url;
  const [forge, another] = forges.filter(isMeant);
  if (forge && !another) return forge;
  if (forges.length === 0) {
    throw new AppError('not_found', 'This project has no forge. An owner adds one with "taskproof forge add".');
  }
  const addresses = forges.map(({ url }) => url).join(', ');
  throw new AppError(forge ? 'validation' : 'not_found', `Name one of this project’s forges: ${addresses}.`);
}

const warningsFor = ({ url }: Forge) =>
  isUnencrypted(url) ? [`${url} is plain HTTP: tokens cross the network unencrypted.`] : [];

const describeProblem = ({ message, retryAt }: ForgeProblem) =>
  retryAt ? `${message} It is asked again after ${retryAt}.` : message;

const problemsOf = ({ url, problem, personalTokens, pollFailures }: Forge) => [
  ...(problem ? [`${url}: ${describeProblem(problem)}`] : []),
  ...personalTokens.flatMap((token) =>
    token.problem ? `${url}, the personal token of ${token.login}: ${describeProblem(token.problem)}` : [],
  ),
  ...pollFailures.map(({ path, message }) => `${url}/${path}: ${message}`),
];

const stateWords = { token: 'token refused', scope: 'scope missing', rate_limit: 'rate limited', away: 'away' };

function describeForges({ items }: { items: Forge[] }) {
  if (items.length === 0) return 'No forges. Add one with "taskproof forge add github|gitlab|gitea".';
  const table = columns([
    ['URL', 'KIND', 'ACCOUNT', 'STATE', 'PERSONAL TOKENS'],
    ...items.map(({ url, kind, login, problem, personalTokens }) => [
      url,
      kind,
      login,
      problem ? stateWords[problem.cause] : 'ok',
      personalTokens.map((token) => token.login).join(', '),
    ]),
  ]);
  const notes = items.flatMap((forge) => [...problemsOf(forge), ...warningsFor(forge)]);
  return [table, notes.join('\n')].filter(Boolean).join('\n\n');
}

function describeWebhook({ url, secret, isPublic, kind }: ForgeWebhook & { kind: ForgeKind }) {
  const fields = columns([
    ['address', url],
    ['secret', secret],
    ['events', webhookEvents[kind].join(', ')],
  ]);
  const note = 'If the forge cannot reach this address, start the server with --public-url. Polling works without it.';
  return isPublic ? fields : `${fields}\n\n${note}`;
}

async function addForge(typedKind: string, options: { url?: string; mine?: boolean }, command: Command) {
  const kind = kindOf(typedKind);
  if (command.args.length > 1) {
    throw new AppError('validation', 'Give the address with --url, and the token on standard input.');
  }
  if (options.mine) {
    const setOwnToken = async (api: Api) => {
      const { id: forgeId } = await findForge(api, options.url ?? kind);
      return api.forges.setOwnToken.mutate({ forgeId, token: await readToken() });
    };
    return callServer(command, setOwnToken, (forge) =>
      [`What you ask of ${forge.url} is now done with your own token.`, ...warningsFor(forge)].join('\n'),
    );
  }

  const url = options.url ?? defaultForgeUrls[kind];
  if (!url) throw new AppError('validation', `Give the address of your ${forgeNames[kind]} with --url.`);
  const add = async (api: Api) => api.forges.add.mutate({ kind, url, token: await readToken() });
  return callServer(command, add, (forge) =>
    [`Connected to ${forge.url} as ${forge.login}.`, ...warningsFor(forge)].join('\n'),
  );
}

function removeForge(typed: string, { mine }: { mine?: boolean }, command: Command) {
  async function remove(api: Api) {
    const { id, url } = await findForge(api, typed);
    await api.forges[mine ? 'removeOwnToken' : 'remove'].mutate({ forgeId: id });
    return { id, url };
  }
  return callServer(command, remove, ({ url }) =>
    mine
      ? `Removed your own token for ${url}. The project’s is used instead.`
      : `Removed ${url} and its tokens. Its pull requests, CI results and issues are no longer followed.`,
  );
}

export function addForgeCommands(program: Command) {
  const forge = program.command('forge').description('connect GitHub, GitLab, Gitea or Forgejo');
  const scopes = forgeKinds.map((kind) => `  ${kind.padEnd(8)}${tokenScopes[kind].join(', ')}`);
  forge
    .command('add')
    .argument('<kind>', 'github, gitlab or gitea (for Forgejo too)')
    .allowExcessArguments()
    .description('add one, or replace its token; the token is read from standard input')
    .option('--url <url>', 'its web address (default: github.com or gitlab.com)')
    .option('--mine', 'set your own token for a forge that the project has')
    .addHelpText('after', ['\nThe token’s scopes:', ...scopes].join('\n'))
    .action(addForge);
  forge
    .command('list')
    .description('show the forges, and what is wrong with them')
    .action((_options, command) =>
      callServer(command, async (api) => ({ items: await api.forges.list.query() }), describeForges),
    );
  forge
    .command('remove')
    .argument('<forge>', 'its address or kind')
    .description('remove one with all its tokens')
    .option('--mine', 'remove only your own token')
    .action(removeForge);
  forge
    .command('webhook')
    .argument('[forge]', 'its address or kind, if there are several')
    .description('show the address and the secret for a webhook')
    .action((typed: string | undefined, _options, command) =>
      callServer(
        command,
        async (api) => {
          const { id, kind } = await findForge(api, typed);
          return { ...(await api.forges.webhook.query({ forgeId: id })), kind };
        },
        describeWebhook,
      ),
    );
}
