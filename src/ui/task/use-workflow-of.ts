import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';

export const useWorkflowOf = (task: Task) =>
  useRuntime(({ project }) => project.workflows.find(({ id }) => id === task.workflowId));
