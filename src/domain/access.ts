import { codeWord } from './code-words';
import { AppError } from './error';
import { type Phrase, phrase } from './phrase';
import type { RunRole } from './session';

export const roles = ['viewer', 'member', 'owner'] as const;
export type Role = (typeof roles)[number];

export type Channel = 'browser' | 'cli' | 'token';

export interface Person {
  kind: 'person';
  projectId: string;
  userId: string;
  name: string;
  role: Role;
  channel: Channel;
  /** Set for a browser. */
  deviceId?: string;
  /** The call comes from the person's own agent, over MCP. */
  throughAgent?: boolean;
}

/** An agent that we launched, holding its session's token. */
export interface AgentActor {
  kind: 'agent';
  projectId: string;
  taskId: string;
  sessionId: string;
  seat: RunRole | null;
}

/** Whoever holds a CI token. */
interface CiActor {
  kind: 'ci';
  projectId: string;
  name: string;
}

export type Actor = Person | AgentActor | CiActor;

/** Who asks for a change of a task. */
export type Mover =
  Pick<Person, 'kind' | 'userId' | 'channel'> | Pick<AgentActor, 'kind' | 'sessionId'> | { kind: 'rule' };

export const hasRole = (held: Role, needed: Role) => roles.indexOf(held) >= roles.indexOf(needed);

export function requireRole(actor: Actor, needed: Role): asserts actor is Person {
  if (actor.kind === 'agent') {
    throw new AppError(
      'forbidden',
      phrase`An agent can only read its own task here. Use your taskproof tools, or ask a person.`,
    );
  }
  if (actor.kind === 'ci') throw new AppError('forbidden', phrase`A CI token can only post to /v1/evidence.`);
  if (!hasRole(actor.role, needed)) {
    throw new AppError(
      'forbidden',
      phrase`This needs the ${codeWord(needed)} role, and yours is ${codeWord(actor.role)}. Ask an owner.`,
    );
  }
}

/** A token is held to its project, and makes no way in that would outlive it. */
export function refuseToken({ channel }: Person, what: Phrase) {
  if (channel === 'token') throw new AppError('forbidden', phrase`A token cannot ${what}. Use Settings, or the CLI.`);
}

/** For what belongs to a person's account and not to a project, which no token reaches. */
export function requireBrowser(actor: Actor): asserts actor is Person & { deviceId: string } {
  requireRole(actor, 'viewer');
  if (actor.deviceId === undefined) throw new AppError('forbidden', phrase`Only a signed-in browser can do this.`);
}

export function requireReader(actor: Actor, taskId: string) {
  if (actor.kind === 'agent' && actor.taskId === taskId) return;
  requireRole(actor, 'viewer');
}
