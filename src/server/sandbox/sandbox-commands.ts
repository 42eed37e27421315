import { resolve } from 'node:path';
import { and, eq, exists, isNotNull, ne, not, or } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { entryToAllow, isListed } from '@/domain/network-address';
import { type Phrase, phrase } from '@/domain/phrase';
import { type HostRequest, type SandboxSettings, sandboxProblemPhrase } from '@/domain/sandbox';
import type { HostAnswerInput, SandboxSettingsInput } from '@/domain/sandbox-input';
import type { Host } from '@/host/host';
import { hostRequests } from '../db/schema/sandbox';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { projects } from '../db/schema/team';
import { isInContainer, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { lockProject, requireTrustedChannel } from '../team/projects';
import { hostRequestIs } from './host-requests';
import { publishSandboxState, readSandboxState } from './sandbox-state';

const LISTED_TASKS = 20;

type Change = (settings: SandboxSettings, requests: HostRequest[], tx: Tx) => Promise<Partial<SandboxSettings>>;

function withEntry(list: string[], entry: string, most: number, noun: Phrase) {
  if (list.includes(entry)) return list;
  if (list.length >= most)
    throw new AppError('validation', phrase`A project has at most ${most} ${noun}. Remove one first.`);
  return [...list, entry].sort();
}

function withoutEntry(list: string[], entry: string, noun: Phrase) {
  if (!list.includes(entry)) throw new AppError('not_found', phrase`${entry} is not among the sandbox’s ${noun}.`);
  return list.filter((other) => other !== entry);
}

/** Whether a request is of no more interest under these settings. */
function isSettled({ destination, status }: HostRequest, { network, allowedHosts }: SandboxSettings) {
  // Only the host with its port admits an address that is not public.
  if (status === 'not_public') return allowedHosts.includes(destination);
  if (isListed(allowedHosts, destination)) return true;
  return network !== (status === 'not_listed' ? 'list' : 'ask');
}

/** What a person can see and set of a project's sandbox. Each command returns its state. */
export class SandboxCommands {
  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
    private readonly hasOtherMachines: (projectId: string) => boolean,
  ) {}

  async status(actor: Actor) {
    requireRole(actor, 'viewer');
    return {
      ...(await readSandboxState(this.log.db, actor.projectId)),
      problem: await this.host.sandboxProblem(),
      // A runner or a container may give what the server cannot.
      hasOtherMachines: this.hasOtherMachines(actor.projectId),
      unconfined: await this.listUnconfined(actor.projectId),
    };
  }

  async save(actor: Actor, changes: SandboxSettingsInput) {
    requireRole(actor, 'owner');
    if (changes.isOn && !this.hasOtherMachines(actor.projectId)) await this.requireAvailable();
    return this.change(actor, async () => changes);
  }

  async requireAvailable() {
    const problem = await this.host.sandboxProblem();
    if (problem)
      throw new AppError('unavailable', phrase`The sandbox was not switched on. ${sandboxProblemPhrase(problem)}`);
  }

  allow(actor: Actor, host: string) {
    return this.change(actor, async ({ allowedHosts }) => ({
      allowedHosts: withEntry(allowedHosts, host, limits.allowedHosts, phrase`allowed hosts`),
    }));
  }

  disallow(actor: Actor, host: string) {
    return this.change(actor, async ({ allowedHosts }) => ({
      allowedHosts: withoutEntry(allowedHosts, host, phrase`allowed hosts`),
    }));
  }

  async mount(actor: Actor, typed: string) {
    requireRole(actor, 'owner');
    const path = await this.host.checkSandboxMount(typed);
    return this.change(actor, async ({ mounts }) => ({
      mounts: withEntry(mounts, path, limits.sandboxMounts, phrase`mounts`),
    }));
  }

  unmount(actor: Actor, path: string) {
    return this.change(actor, async ({ mounts }) => ({
      mounts: withoutEntry(mounts, resolve('/', path), phrase`mounts`),
    }));
  }

  answer(actor: Actor, { destination, answer }: HostAnswerInput) {
    const isIt = hostRequestIs(actor.projectId, destination);
    return this.change(actor, async ({ allowedHosts }, requests, tx) => {
      const request = requests.find((candidate) => candidate.destination === destination);
      if (answer === 'dismiss') {
        await tx.db.delete(hostRequests).where(isIt);
        return {};
      }
      // A second tap finds the request gone.
      if (!request && answer === 'allow' && isListed(allowedHosts, destination)) return {};
      if (!request) throw new AppError('conflict', phrase`The request for ${destination} was already answered.`);
      if (answer === 'decline') {
        if (request.status === 'asking') await tx.db.update(hostRequests).set({ status: 'declined' }).where(isIt);
        return {};
      }
      const entry = request.status === 'not_public' ? destination : entryToAllow(destination);
      return { allowedHosts: withEntry(allowedHosts, entry, limits.allowedHosts, phrase`allowed hosts`) };
    });
  }

  private change(actor: Actor, decide: Change) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    return this.log.commit(async (tx) => {
      await requireTrustedChannel(tx.db, projectId, actor.channel);
      await lockProject(tx, projectId);
      const before = await readSandboxState(tx.db, projectId);
      const sandbox = { ...before.settings, ...(await decide(before.settings, before.hostRequests, tx)) };
      await tx.db.update(projects).set({ sandbox }).where(eq(projects.id, projectId));
      for (const { destination } of before.hostRequests.filter((request) => isSettled(request, sandbox))) {
        await tx.db.delete(hostRequests).where(hostRequestIs(projectId, destination));
      }
      return publishSandboxState(tx, projectId);
    });
  }

  /** The tasks whose workspace was made without a sandbox, and so stays without one until it is archived. */
  private async listUnconfined(projectId: string) {
    const { db } = this.log;
    const hasChats = exists(db.select({ id: sessions.id }).from(sessions).where(eq(sessions.taskId, tasks.id)));
    const rows = await db
      .select({ id: tasks.id, title: tasks.title })
      .from(tasks)
      .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
      .where(
        and(
          eq(tasks.projectId, projectId),
          // An archive that kept its folder comes back as it was.
          or(eq(tasks.archived, false), isNotNull(workspaces.keptBecause)),
          eq(workspaces.sandboxed, false),
          not(isInContainer),
          or(ne(workspaces.status, 'none'), hasChats),
        ),
      )
      .orderBy(tasks.createdAt);
    return { total: rows.length, tasks: rows.slice(0, LISTED_TASKS) };
  }
}
