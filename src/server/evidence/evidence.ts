import { and, asc, eq, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import type { Mover } from '@/domain/access';
import { assess } from '@/domain/assessment';
import { AppError } from '@/domain/error';
import {
  type Evidence,
  type EvidenceAuthor,
  type EvidenceBody,
  ofKind,
  type Source,
  type Violation,
} from '@/domain/evidence';
import { phrase } from '@/domain/phrase';
import { storable, storableText } from '@/domain/storable';
import { type Db, only } from '../db/database';
import { evidence } from '../db/schema/proof';
import { sessions } from '../db/schema/sessions';
import { users } from '../db/schema/team';
import type { Tx } from '../live/event-log';
import { listChecks } from './checks';

interface Subject {
  id: string;
  projectId: string;
  workspaceId: string;
  entrantOfId: string | null;
  tree: string | null;
}

/** How evidence arrived, which alone decides its source. The kind `rule` means that Taskproof observed it itself. */
export type Origin = Mover | { kind: 'ci'; name: string } | { kind: 'outside' | 'hook'; name: string; agentId: string };

export const observed: Origin = { kind: 'rule' };

const sources: Record<Origin['kind'], Source> = {
  person: 'signed_off',
  agent: 'claimed',
  outside: 'claimed',
  hook: 'hook',
  rule: 'observed',
  ci: 'external',
};

async function authorOf(db: Db, origin: Origin): Promise<EvidenceAuthor | null> {
  if (origin.kind === 'rule') return null;
  if (origin.kind === 'ci') return { name: origin.name };
  if ('agentId' in origin) return { name: origin.name, agentId: origin.agentId };
  if (origin.kind === 'person') {
    const { name } = only(await db.select({ name: users.name }).from(users).where(eq(users.id, origin.userId)));
    return { name, channel: origin.channel };
  }
  const { agentName: name, agentId, id: sessionId } = sessions;
  const [session] = await db
    .select({ name, agentId, sessionId })
    .from(sessions)
    .where(eq(sessions.id, origin.sessionId));
  return session ?? null;
}

/** The caller holds the task's lock. */
export async function addEvidence(
  tx: Tx,
  task: Subject,
  origin: Origin,
  body: EvidenceBody,
  { tree = task.tree, output }: { tree?: string | null; output?: string } = {},
) {
  const id = newId('evidence');
  await tx.db.insert(evidence).values({
    id,
    projectId: task.projectId,
    taskId: task.id,
    tree,
    createdAt: tx.now,
    // An agent only points at an artifact; the hash is ours.
    source: body.kind === 'artifact' ? 'observed' : sources[origin.kind],
    body: storable(body),
    by: await authorOf(tx.db, origin),
    output: output ? storableText(output) : null,
  });
  tx.raise('proof_changed', { taskId: task.id });
  return id;
}

/** Oldest first, without the checks' output. */
export async function listEvidence(db: Db, taskId: string): Promise<Evidence[]> {
  const { id, source, body, by, tree, createdAt } = evidence;
  const rows = await db
    .select({ id, source, body, by, tree, createdAt, hasOutput: sql<boolean>`${evidence.output} is not null` })
    .from(evidence)
    .where(eq(evidence.taskId, taskId))
    .orderBy(asc(evidence.ordinal));
  return rows.map(({ body: fields, createdAt: at, ...row }) => ({ ...fields, ...row, at: at.toISOString() }));
}

const HIDDEN_OUTPUT = 'This check has hidden tests. Only a member, in a browser, can read its output.';

export async function readOutput(
  db: Db,
  task: Pick<Subject, 'id' | 'projectId'>,
  evidenceId: string,
  { showsHidden = false } = {},
) {
  const [row] = await db
    .select({ output: evidence.output, body: evidence.body })
    .from(evidence)
    .where(and(eq(evidence.projectId, task.projectId), eq(evidence.taskId, task.id), eq(evidence.id, evidenceId)));
  if (!row) throw new AppError('not_found', phrase`This task has no evidence ${evidenceId}.`);
  return 'hasHiddenOutput' in row.body && !showsHidden ? HIDDEN_OUTPUT : (row.output ?? '');
}

export async function assessTask(db: Db, task: Subject) {
  const all = await listEvidence(db, task.id);
  return { ...assess(await listChecks(db, task), all, task.tree), evidence: all };
}

/**
 * Adds a finding, which supersedes an earlier one with the same cause and subject, unless that has the same version.
 */
export async function addFinding(tx: Tx, task: Subject, finding: Violation) {
  const earlier = ofKind(await listEvidence(tx.db, task.id), 'finding').findLast(
    ({ cause, subject }) => cause === finding.cause && subject === finding.subject,
  );
  if (earlier?.version !== finding.version) await addEvidence(tx, task, observed, { kind: 'finding', ...finding });
}

/** Gives the id of a finding that a run raised. One that was raised before keeps its id, and so its acceptance. */
export async function addCheckFinding(tx: Tx, task: Subject, finding: Violation) {
  const same = ofKind(await listEvidence(tx.db, task.id), 'finding').findLast(
    ({ cause, checkId, version }) =>
      cause === finding.cause && checkId === finding.checkId && version === finding.version,
  );
  return same?.id ?? addEvidence(tx, task, observed, { kind: 'finding', ...finding });
}
