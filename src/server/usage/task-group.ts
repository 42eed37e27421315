import type { UsageGroup } from '@/domain/usage';

/** What a task is counted under. Each task has one group of a kind, so that the groups add up to the total. */
export type TaskGroup = Pick<UsageGroup, 'key' | 'label'>;

export const noGroup: TaskGroup = { key: '', label: '' };
