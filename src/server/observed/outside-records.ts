import { type Actor, requireRole } from '@/domain/access';
import type { ClaimInput, SectionInput } from '@/domain/agent-tool-input';
import { AppError } from '@/domain/error';
import type { EvidenceBody } from '@/domain/evidence';
import { clientNames } from '@/domain/observed';
import type { HookResultInput, OutsideSession } from '@/domain/usage-input';
import type { EventLog } from '../live/event-log';
import { projectStream } from '../live/stream';
import { addClaim, claimBody, sectionBody } from '../proof/agent-records';
import { lockTask } from '../tasks/task-row';
import { noteSightings } from './observed-sessions';

/** What a session that we did not start puts on record. It moves no task, and proves nothing. */
export class OutsideRecords {
  constructor(private readonly log: EventLog) {}

  section(actor: Actor, input: SectionInput & OutsideSession) {
    return this.record(actor, input, 'outside', sectionBody(input));
  }

  claim(actor: Actor, input: ClaimInput & OutsideSession) {
    return this.record(actor, input, 'outside', claimBody(input));
  }

  hookResult(actor: Actor, { name, exitCode, ...session }: HookResultInput) {
    const status = exitCode === 0 ? 'passed' : 'failed';
    return this.record(actor, session, 'hook', { kind: 'check', name, status, detail: `Exit code ${exitCode}.` });
  }

  private record(actor: Actor, from: OutsideSession, kind: 'outside' | 'hook', body: EvidenceBody) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    const { client, session: providerId, directory = null } = from;
    return this.log.commit(async (tx) => {
      const now = tx.now.getTime();
      // The session's log may not have been read yet. `isChild` makes the folder in that log win over the one given
      // here.
      const seen = { client, providerId, directory, title: null, startedAt: now, lastActiveAt: now, isChild: true };
      const taskId = (await noteSightings(tx, projectId, [seen]))(seen)?.taskId;
      if (!taskId) throw new AppError('not_found', 'This session has no task to record on: it may have been deleted.');
      const task = await lockTask(tx, projectId, taskId);
      const evidenceId = await addClaim(tx, task, { kind, name: clientNames[client], agentId: client }, body);
      tx.emit(projectStream(projectId), { type: 'usage.changed' });
      return { taskId, evidenceId };
    });
  }
}
