// The commands that manage a project's runners. `runner` is the command that such a machine runs.
import { type Command, Option } from 'commander';
import { AppError } from '@/domain/error';
import { runnerCommandLine } from '@/domain/runner';
import { type Api, callServer } from './client';
import { repeated } from './option-values';
import { describeRunners } from './runners-output';

interface EditOptions {
  name?: string;
  label?: string[];
  /** False with --no-labels. */
  labels: boolean;
}

async function findRunner(api: Api, typed: string) {
  const { runners } = await api.runners.list.query();
  const found =
    runners.find(({ id }) => id === typed) ?? runners.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  if (found) return found;
  throw new AppError('not_found', `The project has no runner "${typed}". See "taskproof runners list".`);
}

const describeAdded = ({ name, token }: { name: string; token: string }) =>
  [
    `Added ${name}. Run this on its machine, with the address at which that reaches the server in place of URL:`,
    `  ${runnerCommandLine('URL', token)}`,
    'The token is shown only now. Over plain HTTP, it and the tasks’ code and secrets travel unencrypted.',
  ].join('\n\n');

const describeEdited = ({ name, labels }: { name: string; labels: string[] }) =>
  `${name} has ${labels.length > 0 ? `these labels: ${labels.join(', ')}` : 'no labels.'}`;

const describeDraining = ({ name, isDraining }: { name: string; isDraining: boolean }) =>
  isDraining ? `${name} keeps its workspaces, and gets no new one.` : `${name} gets new workspaces again.`;

function describeRevoked({ name, workspaces }: { name: string; workspaces: number }) {
  if (workspaces === 0) return `Revoked ${name}.`;
  const stopped = `Work has stopped in ${workspaces} workspace${workspaces === 1 ? '' : 's'}.`;
  return `Revoked ${name}. ${stopped} "taskproof workspace recreate TASK" goes on elsewhere, from the last snapshot.`;
}

async function editRunner(api: Api, typed: string, options: EditOptions) {
  const { name } = options;
  const labels = options.labels ? options.label : [];
  if (name === undefined && !labels) throw new AppError('validation', 'Give --name, --label or --no-labels.');
  return api.runners.edit.mutate({ id: (await findRunner(api, typed)).id, name, labels });
}

async function revokeRunner(api: Api, typed: string) {
  const { id, name, workspaces } = await findRunner(api, typed);
  await api.runners.revoke.mutate({ id });
  return { id, name, workspaces };
}

export function addRunnersCommands(program: Command) {
  const runners = program.command('runners').description('manage the other machines that do this project’s work');
  runners
    .command('list', { isDefault: true })
    .description('show each runner’s status, labels and load')
    .action((_options, command) => callServer(command, (api) => api.runners.list.query(), describeRunners));

  runners
    .command('add <name>')
    .description('add one; its token is shown only now')
    .option('--label <label>', 'a label that repositories and tasks can ask for; can be repeated', repeated)
    .action((name: string, { label: labels }: { label?: string[] }, command) =>
      callServer(command, (api) => api.runners.add.mutate({ name, labels }), describeAdded),
    );

  runners
    .command('edit <runner>')
    .description('rename one, or change its labels')
    .option('--name <name>')
    .option('--label <label>', 'replaces its labels; can be repeated', repeated)
    .addOption(new Option('--no-labels', 'remove its labels').conflicts('label'))
    .action((typed: string, options: EditOptions, command) =>
      callServer(command, (api) => editRunner(api, typed, options), describeEdited),
    );

  const switches = [
    ['drain', true, 'give it no new workspace; it keeps those that it has'],
    ['resume', false, 'give it new workspaces again'],
  ] as const;
  for (const [name, isDraining, description] of switches) {
    runners
      .command(`${name} <runner>`)
      .description(description)
      .action((typed: string, _options, command) => {
        const save = async (api: Api) => api.runners.edit.mutate({ id: (await findRunner(api, typed)).id, isDraining });
        return callServer(command, save, describeDraining);
      });
  }

  runners
    .command('revoke <runner>')
    .description('end its token and its work; its workspaces can be recreated elsewhere')
    .action((typed: string, _options, command) =>
      callServer(command, (api) => revokeRunner(api, typed), describeRevoked),
    );
}
