import {
  addDependencyInput,
  assignTaskInput,
  createTaskInput,
  editTaskInput,
  listTasksInput,
  moveTaskInput,
  moveTasksInput,
  removeDependencyInput,
  taskCommand,
  taskReference,
} from '@/domain/task-input';
import { longPoll, procedure, router } from './procedure';

const read = procedure.input(taskReference);
const command = procedure.input(taskCommand);

export const tasksRouter = router({
  list: procedure.input(listTasksInput).query(({ ctx, input }) => ctx.taskQueries.list(ctx.actor, input)),
  get: read.query(({ ctx, input }) => ctx.receipts.task(ctx.actor, input.taskId)),
  details: read.query(({ ctx, input }) => ctx.taskQueries.details(ctx.actor, input.taskId)),
  wait: longPoll
    .input(taskReference)
    .query(({ ctx, input }) =>
      ctx.taskQueries.wait(ctx.actor, input.taskId).then(() => ctx.receipts.task(ctx.actor, input.taskId)),
    ),

  create: procedure.input(createTaskInput).mutation(({ ctx, input }) => ctx.taskCommands.create(ctx.actor, input)),
  edit: procedure.input(editTaskInput).mutation(({ ctx, input }) => ctx.taskCommands.edit(ctx.actor, input)),
  assign: procedure.input(assignTaskInput).mutation(({ ctx, input }) => ctx.taskCommands.assign(ctx.actor, input)),
  move: procedure.input(moveTaskInput).mutation(({ ctx, input }) => ctx.taskCommands.move(ctx.actor, input)),
  moveMany: procedure.input(moveTasksInput).mutation(({ ctx, input }) => ctx.taskCommands.moveMany(ctx.actor, input)),
  addDependency: procedure
    .input(addDependencyInput)
    .mutation(({ ctx, input }) => ctx.taskCommands.addDependency(ctx.actor, input)),
  removeDependency: procedure
    .input(removeDependencyInput)
    .mutation(({ ctx, input }) => ctx.taskCommands.removeDependency(ctx.actor, input)),
  cancel: command.mutation(({ ctx, input }) => ctx.taskCommands.mark(ctx.actor, 'cancel', input)),
  fail: command.mutation(({ ctx, input }) => ctx.taskCommands.mark(ctx.actor, 'fail', input)),
  reopen: command.mutation(({ ctx, input }) => ctx.taskCommands.mark(ctx.actor, 'reopen', input)),
  archive: command.mutation(({ ctx, input }) => ctx.taskCommands.archive(ctx.actor, input)),
  unarchive: command.mutation(({ ctx, input }) => ctx.taskCommands.unarchive(ctx.actor, input)),
  delete: command.mutation(({ ctx, input }) => ctx.taskCommands.delete(ctx.actor, input)),
});
