import type { Task, TaskState } from '@/domain/task';
import { projectKey } from '@/store/open-project';
import { createTabStore } from '@/store/tab-store';

export interface BoardFilter {
  search: string;
  agentId: string;
  assigneeId: string;
  repositoryId: string;
  /** A task state, the archive, or the tasks that were only seen in logs. */
  show: TaskState | 'archived' | 'observed' | '';
}

export const noFilter: BoardFilter = { search: '', agentId: '', assigneeId: '', repositoryId: '', show: '' };

const useFilters = createTabStore<BoardFilter>('taskproof.board-filter');

const ownFilter = (filters: Record<string, BoardFilter>) => filters[projectKey('filter')] ?? noFilter;

export const useBoardFilter = () => useFilters(ownFilter);

export const changeBoardFilter = (change: Partial<BoardFilter>) =>
  useFilters.setState((filters) => ({ [projectKey('filter')]: { ...ownFilter(filters), ...change } }));

export const isFiltered = (filter: BoardFilter) => Object.values(filter).some(Boolean);

export const toQuery = ({ search, agentId, assigneeId, repositoryId, show }: BoardFilter) => ({
  search: search.trim() || undefined,
  agentId: agentId || undefined,
  assigneeId: assigneeId || undefined,
  repositoryId: repositoryId || undefined,
  state: show === 'archived' || show === 'observed' ? undefined : show || undefined,
  archived: show === 'archived',
  observed: show === 'observed',
});

/** The server's filter, applied to a live task. Only the server can search descriptions, so its hits count too. */
export function passes(task: Task, filter: BoardFilter, hits: Set<string>) {
  const { search = '', agentId, assigneeId, repositoryId, state, archived, observed } = toQuery(filter);
  const title = task.title.toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return (
    task.runOfId === null &&
    task.archived === archived &&
    task.observed === observed &&
    (!state || task.state === state) &&
    (!agentId || task.agentId === agentId) &&
    (!assigneeId || task.assigneeId === assigneeId) &&
    (!repositoryId || task.repositories.some(({ id }) => id === repositoryId)) &&
    (hits.has(task.id) || words.every((word) => title.includes(word)))
  );
}
