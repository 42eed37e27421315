import { useQuery } from '@tanstack/react-query';
import { hasOwnCard, type Task } from '@/domain/task';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';

const MOST_SUGGESTED = 6;
const MOST_FOUND = 20;

export const hasEveryWord = (text: string, typed: string) =>
  typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));

async function searchServer(search: string) {
  const pages = [false, true].map((archived) => api.tasks.list.query({ search, archived, limit: MOST_FOUND }));
  return (await Promise.all(pages)).flatMap(({ items }) => items);
}

/**
 * With nothing typed, the latest tasks of the steps that have `showInCommandPanel`. Otherwise the loaded tasks that
 * match, at once. The server's matches are added below them, so that no row moves as a person taps it.
 */
export function useFoundTasks(typed: string) {
  const tasks = useRuntime(({ project }) => project.tasks);
  const workflows = useRuntime(({ project }) => project.workflows);
  const search = useDebounced(typed);
  const { data, error } = useQuery({
    queryKey: ['palette', typed],
    queryFn: () => searchServer(typed),
    enabled: typed !== '' && search === typed,
    gcTime: 0,
  });
  const loaded = Object.values(tasks)
    .filter((task): task is Task => task !== null && !task.archived && hasOwnCard(task))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));

  if (typed === '') {
    const listed = workflows.flatMap(({ steps }) => steps).filter((step) => step.showInCommandPanel);
    const suggested = loaded.filter(({ stepId, observed }) => !observed && listed.some(({ id }) => id === stepId));
    return { tasks: suggested.slice(0, MOST_SUGGESTED), isSearching: false, error: null };
  }
  const matching = loaded.filter(({ title }) => hasEveryWord(title, typed)).slice(0, MOST_FOUND);
  const others = data?.filter((task) => !matching.some(({ id }) => id === task.id)) ?? [];
  return { tasks: [...matching, ...others], isSearching: !data && !error, error };
}
