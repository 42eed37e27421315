import { useQuery } from '@tanstack/react-query';
import { hasRole, type Role } from '@/domain/access';
import { api } from '@/store/api';
import { lastProjectId, openProject, openProjectId } from '@/store/open-project';
import { useRuntime } from '@/store/runtime-store';
import { forgetAllBut } from '../account/forget-person';

export const taskIdIn = (pathname: string) => pathname.match(/^\/tasks\/([\w.-]{1,100})/)?.[1];

const workflowIdIn = (pathname: string) => pathname.match(/^\/workflows\/([\w.-]{1,100})/)?.[1];

/** The first answer settles the page's project. */
async function askWhoAmI() {
  const known = openProjectId();
  const { pathname, search } = location;
  const query = new URLSearchParams(search);
  // The schedule form names its task in the query.
  const taskId = taskIdIn(pathname) ?? taskIdIn(`/tasks/${query.get('edit') ?? query.get('copy') ?? ''}`);
  // The board and the list name their workflow there too.
  const workflowId = workflowIdIn(pathname) ?? workflowIdIn(`/workflows/${query.get('workflow') ?? ''}`);
  const me = await api.project.me.query(known ? {} : { taskId, workflowId, projectId: lastProjectId() });
  await forgetAllBut(me.id);
  if (!known) openProject(me.project.id);
  return me;
}

export const useMe = () => useQuery({ queryKey: ['me'], queryFn: askWhoAmI, staleTime: Infinity });

/** Who sends, and into which project. Only the same may send what waits in the outbox. */
export function useSender() {
  const { data } = useMe();
  return data && `${data.id} ${data.project.id}`;
}

/** Only hides what would be refused. The server decides. */
export function useHasRole(needed: Role) {
  const myId = useMe().data?.id;
  const role = useRuntime(({ project }) => project.people.find(({ id }) => id === myId)?.role);
  return role !== undefined && hasRole(role, needed);
}
