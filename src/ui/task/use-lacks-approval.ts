import { lacksApproval } from '@/domain/required-approval';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';

export const useLacksApproval = (task: Task) =>
  useRuntime(({ project }) => project.settings.requiresApproval) && lacksApproval(task);
