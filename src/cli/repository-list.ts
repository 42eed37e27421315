// The commands that add, list, fetch and remove a project's repositories.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import { looksLikeAddress } from '@/domain/remote-address';
import type { Repository } from '@/domain/repository';
import { type Clone, type CloneProgress, describeRemoteProblem, remoteProblemText } from '@/domain/repository-remote';
import { type Api, callServer } from './client';
import { findNamed } from './named-repository';
import { columns } from './output';

const stageNames: Record<CloneProgress['stage'], string> = {
  connecting: 'Connecting',
  receiving: 'Receiving',
  resolving: 'Unpacking',
  checking_out: 'Writing files',
};

/** A terminal gets one line that changes, and a log gets a line for each stage. */
function showProgress(clone: Clone, before: Clone | null) {
  const { stderr } = process;
  if (stderr.isTTY) {
    stderr.write(`\r\x1b[K${clone.status === 'running' ? `${stageNames[clone.stage]} ${clone.percent}%` : ''}`);
  } else if (clone.status === 'running' && (before?.status !== 'running' || before.stage !== clone.stage)) {
    stderr.write(`${stageNames[clone.stage]}\n`);
  }
}

async function cloneAndFollow(api: Api, url: string) {
  let clone = await api.repositories.clone.mutate({ url });
  const cloneId = clone.id;
  // The loop below hears of the cancellation, or of why the server does not answer.
  const cancel = () => void api.repositories.cancelClone.mutate({ cloneId }).catch(() => {});
  process.once('SIGINT', cancel);
  showProgress(clone, null);
  while (clone.status === 'running') {
    const before: Clone = clone;
    clone = await api.repositories.followClone.query({ cloneId, after: before.revision });
    showProgress(clone, before);
  }
  process.off('SIGINT', cancel);
  if (clone.status === 'cancelled') throw new AppError('conflict', 'The clone was cancelled, and nothing was kept.');
  if (clone.status === 'failed') throw new AppError('precondition', describeRemoteProblem(clone.problem));
  return findNamed(api, clone.repositoryId);
}

function describeFetch({ remoteUrl, lastFetch }: Repository) {
  if (!remoteUrl) return 'no remote';
  const fetched = lastFetch?.succeededAt ? `fetched ${lastFetch.succeededAt}` : 'not fetched yet';
  return lastFetch?.problem ? `${fetched}; ${remoteProblemText[lastFetch.problem.cause]}` : fetched;
}

function describeList(repositories: Repository[]) {
  if (repositories.length === 0) return 'No repositories yet. Add one with "taskproof repo add URL|PATH".';
  return columns(
    repositories.map((each) => [each.id, each.name, each.path, each.remoteUrl ?? '', describeFetch(each)]),
  );
}

async function fetchAll(api: Api, typed: string | undefined) {
  const wanted = typed
    ? [await findNamed(api, typed)]
    : (await api.repositories.list.query()).filter(({ remoteUrl }) => remoteUrl);
  const fetched = await Promise.all(wanted.map(({ id }) => api.repositories.fetch.mutate({ repositoryId: id })));
  if (fetched.some(({ lastFetch }) => lastFetch?.problem)) process.exitCode = 1;
  return fetched;
}

const describeFetched = (repositories: Repository[]) =>
  repositories
    .map(({ name, lastFetch }) =>
      lastFetch?.problem ? `${name} was not fetched. ${describeRemoteProblem(lastFetch.problem)}` : `Fetched ${name}.`,
    )
    .join('\n') || 'No repository has a remote.';

function describeRemoval({
  name,
  path,
  folder,
  unpushed,
}: Awaited<ReturnType<Api['repositories']['remove']['mutate']>>) {
  const outcomes = {
    deleted: 'Its clone was deleted.',
    personal: `Its folder, ${path}, is as it was.`,
    shared: `Its clone, ${path}, stays, because another project uses it.`,
    unpushed: `Its clone, ${path}, stays, because no remote has this work: ${unpushed.join(', ')}`,
  };
  return `Removed ${name}. ${outcomes[folder]}`;
}

export function addRepositoryListCommands(
  group: Command,
  describeOffers: (api: Api, repository: Repository) => Promise<string[]>,
) {
  group
    .command('add <url-or-path>')
    .description('clone a repository into the data folder, or register a folder of the server')
    .action((typed: string, _options, command) => {
      let offers: string[] = [];
      async function add(api: Api) {
        const repository = await (looksLikeAddress(typed)
          ? cloneAndFollow(api, typed)
          : api.repositories.addFolder.mutate({ path: resolve(typed) }));
        offers = await describeOffers(api, repository);
        return repository;
      }
      return callServer(command, add, ({ name, path }) => [`Added ${name}, at ${path}`, ...offers].join('\n\n'));
    });

  group
    .command('list')
    .description('list the repositories, with their remotes and their last fetch')
    .action((_options, command) => callServer(command, (api) => api.repositories.list.query(), describeList));

  group
    .command('fetch [repository]')
    .description('fetch one repository, or all; it moves no local branch')
    .action((typed: string | undefined, _options, command) =>
      callServer(command, (api) => fetchAll(api, typed), describeFetched),
    );

  group
    .command('remove <repository>')
    .description('remove a repository with its settings and checks; your own folder is never deleted')
    .action((typed: string, _options, command) => {
      const remove = async (api: Api) =>
        api.repositories.remove.mutate({ repositoryId: (await findNamed(api, typed)).id });
      return callServer(command, remove, describeRemoval);
    });
}
