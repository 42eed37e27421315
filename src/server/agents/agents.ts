import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { type Agent, type AgentKind, type AgentProblem, builtInKinds } from '@/domain/agent';
import type { SaveAgentInput } from '@/domain/agent-input';
import { showChosen } from '@/domain/agent-options';
import { AppError, agentIsDisabled, atField, fieldError } from '@/domain/error';
import { inEnglish, phrase } from '@/domain/phrase';
import type { Controls } from '@/domain/session';
import { storable } from '@/domain/storable';
import type { WorkspaceRef } from '@/host/host';
import { type Db, only } from '../db/database';
import { agents } from '../db/schema/agents';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { builtInOf, catalogue } from './catalogue';
import { refuseBadFallback } from './fallback-choice';
import type { Programs } from './programs';

export type AgentRow = typeof agents.$inferSelect;
export type AgentKey = Pick<AgentRow, 'projectId' | 'id'>;
export type LaunchPlan = Awaited<ReturnType<Agents['launchPlan']>>;

/** Every browser of the project gets a profile's controls, so an agent may not make them any size. */
const CONTROLS_CHARACTERS = 200_000;
const noControls: Controls = { mode: null, model: null, options: [], commands: [], images: false };

const withKey = ({ projectId, id }: AgentKey) => and(eq(agents.projectId, projectId), eq(agents.id, id));
const isShipped = (agent: AgentRow) => agent.id === agent.kind && agent.kind !== 'custom';

export async function addShippedAgents(db: Db, projectId: string) {
  const builtIns = builtInKinds.map((kind) => ({ projectId, id: kind, kind, name: catalogue[kind].name }));
  await db.insert(agents).values([...builtIns, { projectId, id: 'demo', kind: 'demo', name: 'Demo agent (scripted)' }]);
}

export const listAgentRows = (db: Db, projectId: string) =>
  db.select().from(agents).where(eq(agents.projectId, projectId)).orderBy(asc(agents.ordinal));

export async function findAgent(db: Db, key: AgentKey) {
  const [agent] = await db.select().from(agents).where(withKey(key));
  if (agent) return agent;
  throw new AppError(
    'not_found',
    phrase`There is no agent "${key.id}": it was deleted, or never added. Add it in Settings or with "taskproof agent add".`,
  );
}

/** A project's agent profiles, and the state that each is in. */
export class Agents {
  /** The latest progress of each running install. */
  readonly installs = new Map<AgentKind, string>();

  constructor(
    private readonly log: EventLog,
    private readonly programs: Programs,
    private readonly hasOtherMachines: (projectId: string) => boolean,
  ) {
    // A page that misses this is put right by its next snapshot.
    const republish = ({ projectId }: { projectId: string }) =>
      void this.republishWhere(eq(agents.projectId, projectId)).catch(() => {});
    log.after('runner_added', republish);
    log.after('runner_revoked', republish);
  }

  async list(actor: Actor, db = this.log.db) {
    requireRole(actor, 'viewer');
    return (await listAgentRows(db, actor.projectId)).map((row) => this.view(row));
  }

  /** Adds a profile, or makes a new revision of it. */
  save(actor: Actor, { id, kind, ...fields }: SaveAgentInput) {
    requireRole(actor, 'owner');
    return this.log.commit(async (tx) => {
      const saved = await tx.db
        .insert(agents)
        .values({ ...fields, projectId: actor.projectId, id, name: fields.name ?? id, kind: kind ?? 'custom' })
        .onConflictDoUpdate({
          target: [agents.projectId, agents.id],
          set: { ...fields, problem: null, revision: sql`${agents.revision} + 1` },
        })
        .returning()
        .then(only);
      if (kind && saved.kind !== kind)
        throw atField(
          'id',
          new AppError('conflict', phrase`An agent with the id "${id}" already exists. Pick another id.`),
        );
      if (saved.kind === 'custom' && !saved.argv)
        throw fieldError('argv', phrase`give the command that starts this agent.`);
      if (fields.fallbackAgentId) await refuseBadFallback(tx.db, saved);
      return this.publish(tx, saved);
    });
  }

  async remove(actor: Actor, id: string) {
    requireRole(actor, 'owner');
    const key = { projectId: actor.projectId, id };
    await this.log.commit(async (tx) => {
      if (isShipped(await findAgent(tx.db, key))) {
        throw new AppError('precondition', phrase`A built-in agent cannot be removed. Disable it instead.`);
      }
      await tx.db.delete(agents).where(withKey(key));
      tx.emit(projectStream(key.projectId), { type: 'agent.deleted', agentId: id });
    });
  }

  /** Everything needed to start the profile as it now stands, or the reason why it cannot start. */
  async launchPlan(key: AgentKey, where: Pick<WorkspaceRef, 'sandboxed' | 'placement'> = { sandboxed: false }) {
    const agent = await findAgent(this.log.db, key);
    const { program, args } = this.programs.locate(agent, where);
    if (!agent.enabled) throw agentIsDisabled(agent.name);
    if (!program) throw new AppError('precondition', this.whyMissing(agent));
    return {
      agent,
      argv: [program, ...args],
      env: this.programs.environment(agent),
      variableNames: this.programs.variableNames(agent),
      mode: agent.mode ?? builtInOf(agent.kind)?.askingMode ?? null,
      signInCommand: this.programs.signInCommand(agent),
      isSandboxed: where.sandboxed,
      isOnRunner: where.placement !== undefined,
    };
  }

  /** Stores what a start, turn, check or install found, unless the profile was edited meanwhile. */
  async report(agent: AgentRow, problem: AgentProblem | null) {
    if (problem?.isPersonal) return;
    await this.log.commit(async (tx) => {
      const [row] = await tx.db
        .update(agents)
        .set({ problem: problem && storable(problem) })
        .where(and(withKey(agent), eq(agents.revision, agent.revision)))
        .returning();
      if (row) this.publish(tx, row);
    });
  }

  /** Keeps what the agent has just offered, unless the profile was edited meanwhile. What is left out stays. */
  async rememberControls(agent: AgentRow, offered: Partial<Controls>) {
    const isKnownTo = ({ controls }: AgentRow) => isDeepStrictEqual(controls, { ...controls, ...offered });
    if (isKnownTo(agent) || JSON.stringify(offered).length > CONTROLS_CHARACTERS) return;
    await this.log.commit(async (tx) => {
      const unedited = and(withKey(agent), eq(agents.revision, agent.revision));
      const [stored] = await tx.db.select().from(agents).where(unedited).for('update');
      if (!stored || isKnownTo(stored)) return;
      const controls = { ...noControls, ...stored.controls, ...offered };
      await tx.db.update(agents).set({ controls }).where(unedited);
      this.publish(tx, { ...stored, controls });
    });
  }

  /** Tells every project of a change outside the database, such as an install. */
  republish(kind: AgentKind) {
    return this.republishWhere(eq(agents.kind, kind));
  }

  view(agent: AgentRow): Agent {
    const { id, name, kind, revision, argv, envNames, model, mode, enabled, allowsUnattended } = agent;
    return {
      id,
      name,
      kind,
      revision,
      argv,
      envNames,
      model,
      mode,
      options: agent.options,
      // Left to itself, it would start in another mode than the one that we set.
      controls: agent.controls && showChosen(agent.controls, { mode: builtInOf(kind)?.askingMode }),
      fallbackAgentId: agent.fallbackAgentId,
      enabled,
      allowsUnattended,
      ...this.status(agent),
      installable: !argv && builtInOf(kind) !== null,
      removable: !isShipped(agent),
      signInCommand: this.programs.signInCommand(agent),
    };
  }

  private republishWhere(condition: SQL) {
    return this.log.commit(async (tx) => {
      for (const row of await tx.db.select().from(agents).where(condition).for('update')) this.publish(tx, row);
    });
  }

  private publish(tx: Tx, row: AgentRow) {
    const agent = this.view(row);
    tx.emit(projectStream(row.projectId), { type: 'agent.put', agent });
    return agent;
  }

  private status(agent: AgentRow): Pick<Agent, 'state' | 'detail'> {
    const progress = this.installs.get(agent.kind);
    if (!agent.enabled) return { state: 'disabled', detail: null };
    if (progress !== undefined) return { state: 'installing', detail: progress };
    if (!this.programs.locate(agent).program) {
      if (this.hasOtherMachines(agent.projectId)) return { state: 'elsewhere', detail: agent.problem?.message ?? null };
      return { state: 'missing', detail: agent.problem?.message ?? (agent.argv && inEnglish(this.whyMissing(agent))) };
    }
    return agent.problem
      ? { state: agent.problem.kind, detail: agent.problem.message }
      : { state: 'ready', detail: null };
  }

  private whyMissing(agent: AgentRow) {
    return agent.argv
      ? phrase`The program ${agent.argv[0] ?? ''} was not found, or is not executable. Correct the command of ${agent.name} in Settings.`
      : phrase`${agent.name} is not installed. Install it in Settings, or with "taskproof agent install ${agent.id}".`;
  }
}
