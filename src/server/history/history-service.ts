import { type Actor, type Person, requireRole } from '@/domain/access';
import type { LocateFileInput } from '@/domain/history-input';
import { fork, previewFork } from './fork';
import { locateFile } from './locate-file';
import { type HistoryDeps, previewResend, resend } from './resend';

/** What a member can do with the earlier messages of a chat. */
export function createHistoryService(deps: HistoryDeps) {
  const asMember =
    <Input, Result>(run: (deps: HistoryDeps, person: Person, input: Input) => Promise<Result>) =>
    (actor: Actor, input: Input) => {
      requireRole(actor, 'member');
      return run(deps, actor, input);
    };

  return {
    previewResend: asMember(previewResend),
    resend: asMember(resend),
    previewFork: asMember(previewFork),
    fork: asMember(fork),
    locateFile: asMember(async ({ host, workspaces }, { projectId, name }, { taskId, path }: LocateFileInput) =>
      locateFile(host, await workspaces.open({ projectId, taskId, by: name }, 'view'), path),
    ),
  };
}
