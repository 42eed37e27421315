import { z } from 'zod';
import { updateMethods } from './branch-standing';
import { identifier, requestKey } from './fields';
import { OBJECT_ID } from './git-state';

export const updateInput = z.object({ taskId: identifier, how: z.enum(updateMethods).default('merge'), requestKey });
export type UpdateInput = z.infer<typeof updateInput>;

/** `commit` is the `RemoteChange` that the person saw. If the branch has moved since, the choice is refused. */
export const remoteChoiceInput = z.object({
  taskId: identifier,
  repositoryId: identifier,
  keep: z.enum(['theirs', 'ours']),
  commit: z.string().regex(OBJECT_ID, 'must be a full commit id').nullable(),
  requestKey,
});
export type RemoteChoiceInput = z.infer<typeof remoteChoiceInput>;
