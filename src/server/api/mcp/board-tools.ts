import { z } from 'zod';
import type { Person } from '@/domain/access';
import {
  boardCreateInput,
  boardListInput,
  boardMessageInput,
  boardMoveInput,
  boardPickInput,
  boardTaskReference,
  stepUpdateInput,
} from '@/domain/board-tool-input';
import { receiptInput } from '@/domain/proof-input';
import { rankingText } from '@/domain/race';
import { createTaskInput, listTasksInput } from '@/domain/task-input';
import type { Services } from '../../services';
import { tool } from './tool';

/** The board, for a person's own agent. It acts with that person's role, but cannot give their sign-off. */
export function boardTools(services: Services, person: Person) {
  const { taskCommands, taskQueries, chatCommands, races, receipts, workflows } = services;
  return [
    tool(
      'board_task_create',
      'Put a task on the board. Its workflow starts its agent.',
      boardCreateInput,
      ({ repositories, ...input }) =>
        taskCommands.create(
          person,
          createTaskInput.parse({ ...input, repositories: repositories.map((path) => ({ path })) }),
        ),
    ),
    tool(
      'board_task_list',
      'The tasks on the board, most recently moved first.',
      boardListInput,
      ({ after, ...filter }) => taskQueries.list(person, listTasksInput.parse({ ...filter, offset: after })),
    ),
    tool('board_task_get', 'A task’s state, step, outcome and sessions.', boardTaskReference, ({ id }) =>
      receipts.task(person, id),
    ),
    tool(
      'board_task_move',
      'Move a task to a step. The last step completes it only if its checks pass; without checks it waits for the person’s sign-off.',
      boardMoveInput,
      ({ id, ...input }) => taskCommands.move(person, { ...input, taskId: id }),
    ),
    tool(
      'board_task_message',
      'Send a message to a task’s agent, resuming its chat if need be.',
      boardMessageInput,
      ({ id, ...input }) => chatCommands.send(person, { ...input, taskId: id, attachmentIds: [] }),
    ),
    tool(
      'board_race_get',
      `A race’s status, its entrants, and how each did in its rivals’ new tests. An entrant’s taskId works with board_task_get, board_task_message and receipt_get. The ranking: ${rankingText}`,
      boardTaskReference,
      ({ id }) => races.show(person, id),
    ),
    tool(
      'board_race_pick',
      'Keep an entrant: its work and chat become the task’s, and the others are archived. That is no sign-off, and its findings stay open.',
      boardPickInput,
      // An agent does not see a person's pick happen, so it undoes one only by naming it.
      ({ id, replaces = null, ...input }) => races.pick(person, { ...input, taskId: id, replaces }),
    ),
    tool(
      'receipt_get',
      'What a task changed and what proves it. For one run of a repeating task, pass that run’s workTaskId.',
      boardTaskReference,
      ({ id }) => receipts.receipt(person, receiptInput.parse({ taskId: id, limit: 20 })),
    ),
    tool('workflow_list', 'The workflows, with every field of their steps.', z.strictObject({}), async () => ({
      items: await workflows.list(person),
    })),
    tool('workflow_step_update', 'Change some fields of one step.', stepUpdateInput, (input) =>
      workflows.updateStep(person, input),
    ),
  ];
}
