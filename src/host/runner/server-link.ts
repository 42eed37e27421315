import { setTimeout as pause } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { WebSocket } from 'ws';
import { Alarm, type Clock, systemClock } from '@/common/clock';
import { unlessAborted } from '@/common/unless-aborted';
import { AppError, messageOf } from '@/domain/error';
import { Calls, type Handlers } from '../link/calls';
import {
  CLOSED_FOR_GOOD,
  type Hello,
  onFirstMessage,
  RUNNER_LEASE_MS,
  type RunnerFacts,
  TOKEN_IN_USE,
  welcomeSchema,
} from '../link/handshake';
import { Link } from '../link/link';
import type { ServerOperations } from '../remote/server-operations';
import { dial, Refusal } from './dial';
import type { ServerCalls } from './server-calls';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;
const STUCK_MS = 6000;

interface ServerLinkDeps {
  token: string;
  /** Counts the lease. */
  clock: Clock;
  logger: Logger;
  /** A container is not worth keeping without its server. A machine waits for that to come back. */
  givesUp: boolean;
  /** Ends work that goes on although its call was cancelled, such as a git that hangs. */
  endStuckWork(): Promise<void>;
}

interface Current {
  id: string;
  link: Link;
  calls: Calls<ServerOperations>;
}

const linkLost = () => new AppError('unavailable', 'The link to the server was lost.');

/** Keeps a runner connected. Work goes on through a short break, and ends with the link that asked for it. */
export class ServerLink implements ServerCalls {
  private current: Current | null = null;
  /** Resolves once all work of earlier links has stopped. */
  private earlierWork: Promise<unknown> = Promise.resolve();
  private readonly lease: Alarm;
  private readonly closing = new AbortController();
  private lastProblem = '';

  constructor(private readonly deps: ServerLinkDeps) {
    this.lease = new Alarm(deps.clock);
  }

  start: ServerCalls['start'] = (operation, args) => {
    if (!this.current) throw linkLost();
    return this.current.calls.start(operation, args);
  };

  /** Resolves after `close`. Fails if the server refuses this runner, or a container's lease runs out. */
  async serve(facts: RunnerFacts, handlers: Handlers) {
    const { signal } = this.closing;
    this.startLease();
    for (let wait = FIRST_PAUSE_MS; !signal.aborted; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      try {
        await this.earlierWork;
        const socket = await dial(facts.serverUrl, this.deps.token, signal);
        if (await this.serveOnSocket(socket, facts, handlers)) wait = FIRST_PAUSE_MS;
      } catch (error) {
        if (error instanceof Refusal) this.closing.abort(error);
        else if (!signal.aborted) this.noteProblem(`${facts.serverUrl} cannot be reached: ${messageOf(error)}`);
      }
      // Apart from each other, so that a restarted server does not get all its runners at once.
      await pause(wait * (0.5 + Math.random()), null, { signal }).catch(() => {});
    }
    await this.endLink(CLOSED_FOR_GOOD);
    this.lease.clear();
    if (signal.reason instanceof AppError) throw signal.reason;
  }

  close() {
    this.closing.abort();
  }

  /** Returns whether the server answered the hello. */
  private async serveOnSocket(socket: WebSocket, facts: RunnerFacts, handlers: Handlers) {
    const earlier = this.current;
    const hello: Hello = { facts, link: earlier && { id: earlier.id, received: earlier.link.received } };
    socket.send(JSON.stringify(hello));
    let isWelcomed = false;
    onFirstMessage(socket, welcomeSchema, ({ link: { id, received } }) => {
      // The lease ran out after the hello was sent.
      if (this.current !== earlier) return socket.terminate();
      isWelcomed = true;
      this.lease.clear();
      this.lastProblem = '';
      this.current ??= this.newLink(id, handlers);
      this.current.link.attach(socket, received);
      this.deps.logger.info(earlier ? 'The link was taken up again' : 'Connected');
    });
    const closed = new Promise<number>((resolve) => socket.once('close', resolve));
    const code = await unlessAborted(closed, this.closing.signal).catch(() => null);
    if (isWelcomed) return true;
    socket.terminate();
    if (code === TOKEN_IN_USE) this.noteProblem('Another runner is connected with this token. Give each its own.');
    // The server no longer knows the link. Its work must stop before any new work starts.
    if (code === CLOSED_FOR_GOOD) await this.endLink();
    return code === CLOSED_FOR_GOOD;
  }

  private newLink(id: string, handlers: Handlers): Current {
    const giveUp = (cause: string) => {
      this.deps.logger.error({ cause }, 'The server’s message could not be read');
      void this.endLink(CLOSED_FOR_GOOD);
    };
    const link = new Link(systemClock, {
      onMessage(message) {
        try {
          calls.receive(message);
        } catch (error) {
          giveUp(messageOf(error));
        }
      },
      onDetached: (code) => {
        this.deps.logger.warn(code === CLOSED_FOR_GOOD ? 'The server ended the link' : 'The link broke');
        if (code === CLOSED_FOR_GOOD) void this.endLink();
        this.startLease();
      },
      onViolation: giveUp,
    });
    const send = (message: Uint8Array) => link.send(message);
    const calls = new Calls<ServerOperations>({ side: 'runner', handlers, mostIncoming: Infinity, send });
    return { id, link, calls };
  }

  private startLease() {
    this.lease.set(RUNNER_LEASE_MS, () => {
      if (this.current) this.deps.logger.warn('The lease ran out, so all work here is ended');
      void this.endLink();
      if (this.deps.givesUp) this.closing.abort(new AppError('unavailable', this.lastProblem || linkLost().message));
    });
  }

  /** The server is told only once the work has stopped, since it may then start that work elsewhere. */
  private endLink(closeCode?: number) {
    const { current } = this;
    this.current = null;
    if (current) {
      if (!closeCode) current.link.detach();
      // A container's engine tells the server why it stopped.
      const code = this.deps.givesUp ? undefined : closeCode;
      const stopped = current.calls.close(linkLost());
      const cancelForce = systemClock.after(STUCK_MS, () => void this.deps.endStuckWork());
      this.earlierWork = stopped.then(() => {
        cancelForce();
        current.link.detach(code);
      });
    }
    return this.earlierWork;
  }

  private noteProblem(problem: string) {
    if (problem !== this.lastProblem) this.deps.logger.warn(problem);
    this.lastProblem = problem;
  }
}
