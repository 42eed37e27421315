import type { Check } from '@/domain/check';
import { type Checkout, startFolderOf } from '../../workspaces/workspace-row';

/** A repository's check runs at the top of that checkout. A task's own runs where its agent starts. */
export function placeOfCheck({ repositoryId }: Check, folder: string, checkouts: Checkout[]) {
  const own = checkouts.find((checkout) => checkout.repositoryId === repositoryId);
  if (own) return { cwd: own.path, variables: own.variables };
  return { cwd: startFolderOf(folder, checkouts), variables: checkouts.flatMap(({ variables }) => variables) };
}
