import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { hasOwnCard, type Task } from '@/domain/task';
import { statusOf, type TaskStatus, taskStatuses } from '@/domain/task-status';

/** Each field has the name of its parameter in the address, and is empty if it is not set. */
export interface TaskFilter {
  search: string;
  status: TaskStatus | '';
  workflow: string;
  agent: string;
  repository: string;
  assignee: string;
}

export const noFilter: TaskFilter = { search: '', status: '', workflow: '', agent: '', repository: '', assignee: '' };

export const SEARCH_CHARACTERS = 200;

function filterIn(address: Pick<URLSearchParams, 'get'>): TaskFilter {
  const read = (name: keyof TaskFilter) => address.get(name) ?? '';
  return {
    search: read('search').slice(0, SEARCH_CHARACTERS),
    status: taskStatuses.find((status) => status === read('status').toLowerCase()) ?? '',
    workflow: read('workflow'),
    agent: read('agent'),
    repository: read('repository'),
    assignee: read('assignee'),
  };
}

export function withFilter(path: string, filter: TaskFilter) {
  const query = String(new URLSearchParams(Object.entries(filter).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

/** The filter of the board or the list. It lives in the address, so Back, a reload and a shared link all keep it. */
export function useTaskFilter() {
  const address = useSearchParams();
  return useMemo(() => filterIn(address), [address]);
}

/** The router reports a change late, so this reads the address itself. */
export const presentFilter = () => filterIn(new URLSearchParams(location.search));

export const changeFilter = (change: Partial<TaskFilter>) =>
  history.replaceState(null, '', withFilter(location.pathname, { ...presentFilter(), ...change }));

export const isFiltered = (filter: TaskFilter) => Object.values(filter).some(Boolean);

export const toQuery = ({ search, status, workflow, agent, repository, assignee }: TaskFilter) => ({
  search: search.trim() || undefined,
  status: status === 'archived' || status === 'observed' ? undefined : status || undefined,
  workflowId: workflow || undefined,
  agentId: agent || undefined,
  repositoryId: repository || undefined,
  assigneeId: assignee || undefined,
  archived: status === 'archived',
  observed: status === 'observed',
});

/** The server's filter, for live tasks. Only the server can search descriptions, so its hits count too. */
export function matcherFor(filter: TaskFilter, hits: Set<string>) {
  const { search = '', status, workflowId, agentId, repositoryId, assigneeId, archived, observed } = toQuery(filter);
  const words = search.toLowerCase().split(/\s+/);
  return (task: Task) =>
    hasOwnCard(task) &&
    task.archived === archived &&
    task.observed === observed &&
    (!status || statusOf(task) === status) &&
    (!workflowId || task.workflowId === workflowId) &&
    (!agentId || task.agentId === agentId) &&
    (!assigneeId || task.assigneeId === assigneeId) &&
    (!repositoryId || task.repositories.some(({ id }) => id === repositoryId)) &&
    (hits.has(task.id) || words.every((word) => task.title.toLowerCase().includes(word)));
}
