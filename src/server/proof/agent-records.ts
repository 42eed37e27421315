import { join, relative } from 'node:path';
import type { AgentActor } from '@/domain/access';
import type { ArtifactInput, ClaimInput, SectionInput } from '@/domain/agent-tool-input';
import { AppError } from '@/domain/error';
import type { EvidenceBody } from '@/domain/evidence';
import { limits } from '@/domain/limits';
import { policyOf } from '@/domain/session-policy';
import type { Host } from '@/host/host';
import { addEvidence, type Origin } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { drivesTask, requireSession } from '../sessions/chat';
import { readFirstRequest } from '../sessions/transcript';
import { lockTask, refuseArchived, type TaskRow } from '../tasks/task-row';
import { blockTask, unblockTask } from '../tasks/transition';
import type { Workspaces } from '../workspaces/workspaces';

/** The caller holds the task's lock. */
export function addClaim(tx: Tx, task: TaskRow, origin: Origin, body: EvidenceBody) {
  refuseArchived(task);
  if (task.proof.evidence >= limits.evidencePerTask) {
    throw new AppError(
      'precondition',
      `This task has ${limits.evidencePerTask} pieces of evidence, and takes no more from agents.`,
    );
  }
  return addEvidence(tx, task, origin, body);
}

export function sectionBody({ status, summary, files, blocker, next_step: text, owner }: SectionInput): EvidenceBody {
  const nextStep = text && owner ? { text, owner } : null;
  return { kind: 'section', status, summary, files, blocker: blocker ?? null, nextStep };
}

export function claimBody({ name, status, summary = '' }: ClaimInput): EvidenceBody {
  return { kind: 'check', name, status, detail: summary };
}

/** What an agent puts on record about its own task. It outlasts the conversation, and proves nothing by itself. */
export class AgentRecords {
  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
    private readonly workspaces: Workspaces,
  ) {}

  section(agent: AgentActor, input: SectionInput) {
    const { status, summary, blocker } = input;
    return this.record(agent, sectionBody(input), async (tx, task) => {
      if (!(await drivesTask(tx.db, agent.sessionId, task))) return;
      if (status === 'blocked') await blockTask(tx, task, blocker ?? summary);
      else if (task.blocker !== null) await unblockTask(tx, task);
    });
  }

  claim(agent: AgentActor, input: ClaimInput) {
    return this.record(agent, claimBody(input));
  }

  async artifact(agent: AgentActor, { path, description = '' }: ArtifactInput) {
    const policy = policyOf(await requireSession(this.log.db, agent.projectId, agent));
    const { ref, folder: top, startFolder } = await this.workspaces.enter({ ...agent, by: null }, policy.folder);
    // Where the agent was started, which under a contract or in a run need not be the top of the task's workspace.
    const file = await this.host.files.fingerprint({ workspace: ref, path: join(startFolder, policy.subfolder) }, path);
    if (!file) throw new AppError('validation', `${path} is not a file inside your working directory.`);
    // A file that came with the checkout is no work of this task. If a tracked one was changed, the change shows that.
    const began = (await readFirstRequest(this.log.db, { id: agent.sessionId, contextStart: 0 }))?.createdAt ?? '';
    const isNew = !file.isTracked && file.modifiedAt >= began;
    const fields = { path: relative(top, file.realPath), sha256: file.sha256, bytes: file.bytes };
    return { ...fields, ...(await this.record(agent, { kind: 'artifact', description, isNew, ...fields })) };
  }

  private record(agent: AgentActor, body: EvidenceBody, then?: (tx: Tx, task: TaskRow) => Promise<void>) {
    return this.log.commit(async (tx) => {
      const task = await lockTask(tx, agent.projectId, agent.taskId);
      const evidenceId = await addClaim(tx, task, agent, body);
      await then?.(tx, task);
      return { evidenceId };
    });
  }
}
