import { z } from 'zod';
import type { Person } from '@/domain/access';
import {
  answerRunInput,
  createScheduleInput,
  editScheduleInput,
  listRunsInput,
  pageInput,
  reconcileInput,
  retryRunInput,
  runReference,
  scheduleReference,
  updateScheduleInput,
} from '@/domain/run-input';
import type { Services } from '../../services';
import { tool } from './tool';

const nothing = z.strictObject({});

/** Scheduled tasks and their runs, for a person's own agent. `directory` is where that client was launched. */
export function runTools(
  { agents, schedules, runCommands, runQueries }: Services,
  person: Person,
  directory: string | undefined,
) {
  return [
    tool('service_status', 'Whether Taskproof is up, what it is running, and its limits.', nothing, () =>
      runQueries.status(person),
    ),
    tool(
      'executor_list',
      'The agents that can do a node or coordinate a run. Use those whose state is ready.',
      nothing,
      async () => ({
        executors: (await agents.list(person)).map(({ id, name, state }) => ({ id, name, state })),
      }),
    ),
    tool(
      'task_create',
      'Create a task that runs a fixed DAG of agent work now, later or repeatedly.',
      createScheduleInput,
      (input) => schedules.create(person, { ...input, workspace: input.workspace ?? directory }),
    ),
    tool('task_list', 'The scheduled tasks.', pageInput, (input) => runQueries.schedules(person, input)),
    tool('task_get', 'One scheduled task, with its plan and its next slot.', scheduleReference, ({ id }) =>
      runQueries.schedule(person, id),
    ),
    tool(
      'task_edit',
      'Replace a task’s graph, time and budgets. Read it with task_get first: a field that you leave out returns to its default. Runs that have started keep their graph.',
      editScheduleInput,
      (input) => schedules.edit(person, input),
    ),
    tool(
      'task_update',
      'Pause, resume or cancel a task’s future slots. A run that is under way goes on.',
      updateScheduleInput,
      (input) => schedules.update(person, input),
    ),
    tool('task_run_list', 'Runs, skipped slots included, without their nodes.', listRunsInput, (input) =>
      runQueries.runs(person, input),
    ),
    tool('task_run_get', 'One run: its nodes, their turns and deliveries, and its questions.', runReference, ({ id }) =>
      runQueries.run(person, id),
    ),
    tool('task_run_reply', 'Give the person’s answer to the question that a run waits on.', answerRunInput, (input) =>
      runCommands.reply(person, input),
    ),
    tool('task_run_cancel', 'End a run now. One that has ended is left as it is.', runReference, ({ id }) =>
      runCommands.cancel(person, id),
    ),
    tool(
      'task_run_retry',
      'Start a new run in place of one that ended early or has warnings, and return it. An interrupted node is done again, so have the person look at its effects first. Asking twice returns the same new run.',
      retryRunInput,
      (input) => runCommands.retry(person, input),
    ),
    tool(
      'task_run_reconcile',
      'Record that the person has looked at an interrupted run’s effects, so that its task can be resumed.',
      reconcileInput,
      (input) => runCommands.reconcile(person, input),
    ),
  ];
}
