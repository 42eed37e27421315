import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type Attempt, describeEnding } from '@/domain/control';
import { AppError } from '@/domain/error';
import { type Api, callServer } from './client';
import { describeAttempt, describeStatus, withIds } from './control-output';
import { json, number, repeated } from './option-values';

interface Mutation {
  requestKey?: string;
  expectedRevision?: number;
}

type PlanRequest = Parameters<Api['control']['plan']['mutate']>[0];

const withRequestKey = (command: Command) =>
  command.option('--request-key <key>', 'a repeat with this key does nothing new');

const withMutationOptions = (command: Command) =>
  withRequestKey(command).option('--expected-revision <n>', 'refuse unless it is at this revision', number);

function mutationOf(command: Command): Mutation {
  const { requestKey, expectedRevision } = command.opts<Mutation>();
  return { requestKey, expectedRevision };
}

const withAttemptId = (command: Command) =>
  command
    .argument('[id]', 'an attempt or its approval; a contract or a task names its newest attempt')
    .option('--attempt-id, --attempt <id>', 'the same as the argument')
    .option('--approval-id, --approval <id>', 'the same as the argument')
    .option('--task <id>', 'the same as the argument');

function flaggedId(command: Command) {
  const { attempt, approval, task } = command.opts<Record<string, string | undefined>>();
  return approval ?? attempt ?? task;
}

function idOf(command: Command) {
  const id = flaggedId(command) ?? command.args[0];
  if (!id) throw new AppError('validation', 'Name the attempt by its id. "taskproof control status" lists them.');
  return id;
}

const targetOf = (command: Command) => ({ id: idOf(command), ...mutationOf(command) });

const showAttempt = (command: Command, call: (api: Api) => Promise<Attempt>) =>
  callServer(command, (api) => call(api).then(withIds), describeAttempt);

async function untilEnded(api: Api, seen: Attempt) {
  let attempt = seen;
  while (attempt.execution === 'running') attempt = await api.control.wait.query({ id: attempt.id });
  return attempt;
}

export function addControlCommands(program: Command) {
  const control = program.command('control').description('plan, approve and launch attempts under a contract');
  addRegistration(control);
  addPlanning(control);
  addRunning(control);
}

function addRegistration(control: Command) {
  withMutationOptions(control.command('register-workspace'))
    .description('name a directory in which attempts run in place')
    .requiredOption('--root <dir>', 'the directory, in git or not')
    .requiredOption('--workspace-id <id>', 'what contracts call it')
    .action(({ root, workspaceId }: { root: string; workspaceId: string }, command) =>
      callServer(
        command,
        async (api) => ({
          ...(await api.control.registerWorkspace.mutate({
            root: root && resolve(root),
            workspaceId,
            ...mutationOf(command),
          })),
          workspace_id: workspaceId,
        }),
        ({ id, revision }) => `Workspace ${id} is at revision ${revision}.`,
      ),
    );

  withMutationOptions(control.command('register-agent'))
    .description('register a plain command; it gets the objective on its standard input')
    .requiredOption('--agent-id <id>', 'what contracts call it')
    .option('--display-name <name>', 'the name that people see')
    .requiredOption('--argv-json <json>', 'its command line, such as ["npm","test"]', json)
    .option('--env <name>', 'pass on this variable of the server’s (repeatable)', repeated)
    .action((options: { agentId: string; displayName?: string; argvJson: string[]; env?: string[] }, command) => {
      const { agentId, displayName, argvJson: argv, env: envNames } = options;
      return callServer(
        command,
        async (api) => ({
          ...(await api.control.registerAgent.mutate({ agentId, displayName, argv, envNames, ...mutationOf(command) })),
          agent_id: agentId,
        }),
        ({ id, revision }) => `Command ${id} is at revision ${revision}.`,
      );
    });
}

interface PlanOptions extends Pick<PlanRequest, 'objective' | 'agentId' | 'workspaceId' | 'requestKey'> {
  task?: string;
  permissionEnvelopeJson?: PlanRequest['envelope'];
  budgetJson?: PlanRequest['budget'];
}

function addPlanning(control: Command) {
  withRequestKey(control.command('plan'))
    .description('make a contract and its first attempt; nothing starts')
    .requiredOption('--objective <text>', 'what is to be done')
    .requiredOption('--agent-id <id>', 'a registered command or an ACP agent')
    .option('--workspace-id <id>', 'a registered directory (default: the task’s own workspace)')
    .option('--task <id>', 'the task (default: a new one)')
    .option('--permission-envelope-json <json>', '{"mutation_mode": "read_only" (default) or "workspace_write"}', json)
    .option('--budget-json <json>', 'any of turns, toolCalls, tokens, costUsd, wallClockSeconds', json)
    .action((options: PlanOptions, command) => {
      const { objective, agentId, workspaceId, requestKey, task: taskId } = options;
      const bounds = { envelope: options.permissionEnvelopeJson, budget: options.budgetJson };
      return showAttempt(command, (api) =>
        api.control.plan.mutate({ objective, agentId, workspaceId, taskId, requestKey, ...bounds }),
      );
    });

  withMutationOptions(withAttemptId(control.command('request-approval')))
    .description('ask for the approval that an attempt needs before it may write')
    .option('--expires-in <seconds>', 'how long there is to decide and launch (default: a day)', number)
    .action((_id, { expiresIn: expiresInSeconds }: { expiresIn?: number }, command) =>
      showAttempt(command, (api) => api.control.requestApproval.mutate({ ...targetOf(command), expiresInSeconds })),
    );

  withMutationOptions(withAttemptId(control.command('decide-approval')))
    .description('approve an attempt, which releases it, or reject it')
    .argument('[decision]', 'approve or reject')
    .option('--decision <decision>', 'the same as the argument')
    .option('--approve', 'approve it')
    .option('--reject', 'reject it')
    .option('--note <text>', 'why')
    .action((_id, _decision, { note }: { note?: string }, command) =>
      showAttempt(command, (api) =>
        api.control.decideApproval.mutate({ ...targetOf(command), decision: decisionOf(command), note }),
      ),
    );
}

function decisionOf(command: Command) {
  const { approve, reject, decision } = command.opts<{ approve?: true; reject?: true; decision?: string }>();
  const words = [approve && 'approve', reject && 'reject', decision, ...command.args.slice(flaggedId(command) ? 0 : 1)];
  const given = words.filter((word) => word !== undefined);
  if (given.length > 0 && given.every((word) => /^approved?$/.test(word))) return 'approve';
  if (given.length > 0 && given.every((word) => /^reject(ed)?$/.test(word))) return 'reject';
  throw new AppError('validation', 'Give one decision: approve or reject.');
}

function addRunning(control: Command) {
  withMutationOptions(withAttemptId(control.command('launch')))
    .description('run an attempt and wait for its end; it fails unless the attempt succeeds')
    .action((_id, _options, command) =>
      callServer(
        command,
        async (api) => {
          const attempt = withIds(await untilEnded(api, await api.control.launch.mutate(targetOf(command))));
          if (attempt.ending === 'succeeded') return attempt;
          process.exitCode = 1;
          const message = `The attempt did not succeed. ${describeEnding(attempt.ending ?? 'lost', attempt.exhausted)}`;
          return { ...attempt, error: { code: 'precondition', message } };
        },
        describeAttempt,
      ),
    );

  withMutationOptions(withAttemptId(control.command('cancel')))
    .description('cancel an attempt, and wait until its processes are gone')
    .action((_id, _options, command) =>
      showAttempt(command, async (api) => untilEnded(api, await api.control.cancel.mutate(targetOf(command)))),
    );

  withMutationOptions(withAttemptId(control.command('retry')))
    .description('plan a new attempt under the same contract; nothing starts')
    .action((_id, _options, command) => showAttempt(command, (api) => api.control.retry.mutate(targetOf(command))));

  withAttemptId(control.command('output'))
    .description('show what an attempt’s command printed')
    .action((_id, _options, command) =>
      callServer(
        command,
        (api) => api.control.details.query({ id: idOf(command) }),
        ({ output }) => output.trimEnd(),
      ),
    );

  control
    .command('reconcile')
    .description('mark attempts that are on record as running, but are not, as lost')
    .action((_options, command) =>
      callServer(
        command,
        (api) => api.control.reconcile.mutate(),
        ({ lost }) => (lost.length > 0 ? `Lost: ${lost.join(', ')}` : 'Every running attempt is accounted for.'),
      ),
    );

  control
    .command('status [id]')
    .description('show registrations and attempts, or one attempt')
    .option('--task <id>', 'only this task’s attempts')
    .option('--offset <n>', 'skip this many', number)
    .option('--limit <n>', 'show this many (default: 50)', number)
    .action(
      (
        id: string | undefined,
        { task: taskId, offset, limit }: { task?: string; offset?: number; limit?: number },
        command,
      ) => {
        if (id) return showAttempt(command, (api) => api.control.attempt.query({ id }));
        return callServer(command, (api) => api.control.status.query({ taskId, offset, limit }), describeStatus);
      },
    );
}
