import { realpath } from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CheckPlace, checkPlaces } from '@/domain/check';
import { hasSomethingToAccept } from '@/domain/proposal';
import type { Repository } from '@/domain/repository';
import type { Variable } from '@/domain/repository-variables';
import { type Api, callServer } from './client';
import { repositoryPathOf } from './named-repository';
import { columns, printable } from './output';
import { PathOrSubcommand } from './path-or-subcommand';
import { describeCommands, describeOffers } from './proposal-output';
import { addRepositoryListCommands } from './repository-list';
import { describeRunsOn } from './runners-output';
import { addRunsOnOptions, type RunsOnOptions, readRunsOn } from './runs-on-options';

interface RepositoryOptions extends RunsOnOptions {
  copy?: string;
  protect?: string;
  tests?: string;
  checksIn?: CheckPlace;
  accept?: boolean;
  setup?: string;
  preview?: string;
  submodules?: boolean;
  var?: Variable[];
  secret?: Variable[];
  unset?: string[];
}

const describeSettings = ({
  path,
  copyPatterns,
  protectedPaths,
  testPaths,
  checksIn,
  setupCommand,
  previewCommand,
  submodules,
  runsOn,
  variables,
}: Repository) =>
  columns([
    ['repository', path],
    ['copies', copyPatterns.join(' ')],
    ['protects', protectedPaths.join(' ')],
    ['tests', testPaths.join(' ')],
    ['runs on', describeRunsOn(runsOn)],
    ['checks in', checksIn],
    ['set-up', setupCommand],
    ['preview', previewCommand],
    ['submodules', submodules ? 'yes' : 'no'],
    ...variables.map(({ name, value }) => (value === null ? ['secret', name] : ['variable', `${name}=${value}`])),
  ]);

function collectVariable(assignment: string, earlier: Variable[] = []) {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!name) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return [...earlier, { name, value, isSecret: false }];
}

/** The value comes from the environment, because a command line shows in the shell's history and in `ps`. */
function collectSecret(name: string, earlier: Variable[] = []) {
  const value = process.env[name];
  if (!value) throw new InvalidArgumentError('Give only the name of a variable that is exported in this shell.');
  return [...earlier, { name, value, isSecret: true }];
}

/** Settings and checks belong to a whole repository, so whoever names a folder of one is told. */
async function warnIfInside(path: string, repository: Repository) {
  if ((await realpath(path)) === repository.path) return;
  const warning = `${path} is inside the repository ${repository.path}. Its set-up and checks run at that top folder, for all its tasks.`;
  process.stderr.write(`${printable(warning)}\n`);
}

/** Finds the repository, and registers it only if it is new, since registering takes the owner's role. */
export async function repositoryAt(api: Api, typed: string) {
  const path = await repositoryPathOf(api, typed);
  const known = (await api.proposals.get.query({ path })).repository;
  const repository = known ?? (await api.project.saveRepository.mutate({ path }));
  await warnIfInside(path, repository);
  return repository;
}

async function readProposal(api: Api, path: string) {
  const { root: _root, repository: _repository, ...proposal } = await api.proposals.get.query({ path });
  return proposal;
}

type Settings = Parameters<Api['project']['saveRepository']['mutate']>[0];

/** The settings come first, so that a set-up that is given with --accept is kept. */
async function saveRepository(api: Api, settings: Settings, accepts: boolean) {
  const saved = await api.project.saveRepository.mutate(settings);
  await warnIfInside(settings.path, saved);
  const { path } = saved;
  const proposal = await readProposal(api, path);
  if (!accepts || !hasSomethingToAccept(proposal)) return { ...saved, proposal, accepted: null };

  const accepted = { setupCommand: proposal.setupCommand, checks: proposal.checks };
  const repository = await api.proposals.accept.mutate({ path, previousSetupCommand: saved.setupCommand, ...accepted });
  return { ...repository, proposal: await readProposal(api, path), accepted };
}

function describeRepository({ proposal, accepted, ...repository }: Awaited<ReturnType<typeof saveRepository>>) {
  const acceptance = accepted ? [['Accepted:', ...describeCommands(accepted)].join('\n')] : [];
  return [describeSettings(repository), ...acceptance, ...describeOffers(repository, proposal)].join('\n\n');
}

export function addRepositoryCommand(program: Command) {
  const group = new PathOrSubcommand('repo').copyInheritedSettings(program);
  program.addCommand(group);
  group
    .argument('<path>')
    .description('register a repository, and show or change how its new checkouts are set up')
    .option('--accept', 'accept the set-up and checks that its committed files suggest')
    .option('--copy <patterns>', 'ignored files to copy in, separated by commas; "" for none')
    .option(
      '--protect <patterns>',
      'files whose change is a finding, separated by spaces; !FILE exempts one; replaces the list',
    )
    .option(
      '--tests <patterns>',
      'files that are tests or their data, separated by spaces; !FILE exempts one; replaces the list',
    )
    .addOption(new Option('--checks-in <place>', 'where its checks run').choices(checkPlaces))
    .option('--setup <line>', 'a shell command to run in each; "" for none')
    .option('--preview <line>', 'a shell command that serves its app on $PORT; "" for none')
    .option('--submodules', 'check out its submodules')
    .option('--no-submodules')
    .option(
      '--var <name=value>',
      'a variable for set-up, checks, agents and terminals; can be repeated',
      collectVariable,
    )
    .option('--secret <name>', 'one for set-up and checks only, with the value that it has here', collectSecret)
    .option('--unset <name...>', 'remove these variables');
  addRunsOnOptions(group);
  group.action((typed: string, options: RepositoryOptions, command) => {
    const input = {
      copyPatterns: options.copy?.split(',').filter(Boolean),
      protectedPaths: options.protect?.split(' ').filter(Boolean),
      testPaths: options.tests?.split(' ').filter(Boolean),
      checksIn: options.checksIn,
      setupCommand: options.setup,
      previewCommand: options.preview,
      submodules: options.submodules,
      setVariables: [...(options.var ?? []), ...(options.secret ?? [])],
      unsetVariables: options.unset,
    };
    async function save(api: Api) {
      const path = await repositoryPathOf(api, typed);
      const runsOn = await readRunsOn(api, path, options);
      return saveRepository(api, { ...input, path, runsOn }, options.accept ?? false);
    }
    return callServer(command, save, describeRepository);
  });
  addRepositoryListCommands(group, async (api, repository) =>
    describeOffers(repository, await readProposal(api, repository.path)),
  );
}
