import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { useAction } from '../kit/use-action';

export const useMoveTask = () =>
  useAction(async (taskId: string, step: string) =>
    rememberTasks([await api.tasks.move.mutate(keyed({ taskId, step }))]),
  );

export const useWorkflowOf = (task: Task) =>
  useRuntime(({ project }) => project.workflows.find(({ id }) => id === task.workflowId));
