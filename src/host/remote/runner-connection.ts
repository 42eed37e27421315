import type { WebSocket } from 'ws';
import { Alarm, type Clock, systemClock } from '@/common/clock';
import { newId } from '@/common/id';
import { messageOf } from '@/domain/error';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { SandboxPolicy } from '../host';
import { type ArgsOf, Calls } from '../link/calls';
import { CLOSED_FOR_GOOD, type RunnerFacts, SERVER_LEASE_MS, type Welcome } from '../link/handshake';
import { Link } from '../link/link';
import type { RunnerOperations } from '../runner/runner';
import { createServerOperations, type RunnerRights } from './server-operations';

const MOST_INCOMING_CALLS = 512;
const MOST_UNCONFIRMED_BYTES = 256 * 1024 * 1024;

/** These last as long as a program, a loan or a watch does. */
const OPEN_ENDED: (keyof RunnerOperations)[] = [
  'launch',
  'terminal',
  'connect',
  'fetch',
  'make',
  'lend',
  'lendAgain',
  'watch',
  'inspect',
  'addObjects',
];

export interface ConnectionDeps {
  /** Counts the lease. Heartbeats go by real time. */
  clock: Clock;
  policy: SandboxPolicy;
  /** For a runner that an agent can take over: how long it may take over what it must answer. */
  answerMinutes?: number;
}

export interface ConnectionListener {
  /** Its socket went, or came back. */
  onChange(): void;
  /** A call began or ended. */
  onUse?(isIdle: boolean): void;
  onClose(cause: RunnerUnavailable): void;
}

/** The server's end of one link. It outlasts a socket, but neither a lease nor a restart of either end. */
export class RunnerConnection {
  readonly id = newId('link');
  readonly rights: RunnerRights = { workspaces: new Map(), gateways: new Map() };
  private readonly link: Link;
  private readonly calls: Calls<RunnerOperations>;
  private readonly lease: Alarm;
  private readonly onNextBreak = new Set<() => void>();
  private openCalls = 0;
  private isClosed = false;

  constructor(
    private readonly deps: ConnectionDeps,
    readonly facts: RunnerFacts,
    private readonly listener: ConnectionListener,
  ) {
    this.lease = new Alarm(deps.clock);
    const lose = (detail?: string) => this.close(new RunnerUnavailable('runner_lost', detail));
    const violated = (cause: string) => lose(`Its link was closed, because ${cause}.`);
    this.link = new Link(
      systemClock,
      {
        onMessage: (message) => {
          try {
            this.calls.receive(message);
          } catch (error) {
            violated(`its message could not be read (${messageOf(error).slice(0, 200)})`);
          }
        },
        onDetached: (code) => {
          if (code === CLOSED_FOR_GOOD) return lose();
          this.lease.set(SERVER_LEASE_MS, lose);
          for (const tell of this.onNextBreak) tell();
          listener.onChange();
        },
        onViolation: violated,
      },
      MOST_UNCONFIRMED_BYTES,
    );
    this.calls = new Calls({
      side: 'server',
      handlers: createServerOperations(deps.policy, this.rights),
      mostIncoming: MOST_INCOMING_CALLS,
      send: (message) => this.link.send(message),
    });
  }

  get isAttached() {
    return this.link.isAttached;
  }

  /** `received` is how many frames the runner says that it has. */
  attach(socket: WebSocket, received: number) {
    const welcome: Welcome = { link: { id: this.id, received: this.link.received } };
    socket.send(JSON.stringify(welcome));
    this.lease.clear();
    this.link.attach(socket, received);
  }

  /** A container with no call that `isUse` is idle. */
  start<Name extends keyof RunnerOperations>(
    operation: Name,
    args: ArgsOf<RunnerOperations, Name>,
    { isUse } = { isUse: true },
  ) {
    const started = this.calls.start(operation, args);
    const { call, result } = started;
    if (!OPEN_ENDED.includes(operation)) this.expect(result);
    else void call.cancelled().then(() => this.expect(result));
    if (!isUse) return started;
    this.countCall(1);
    const count = () => this.countCall(-1);
    result.then(count, count);
    return started;
  }

  /** Closes the link unless `answer` settles in time. A planted pipe could otherwise hold a workspace for ever. */
  expect(answer: Promise<unknown>) {
    const { answerMinutes } = this.deps;
    if (answerMinutes === undefined) return;
    const giveUp = () =>
      this.close(new RunnerUnavailable('runner_lost', `It gave no answer in ${answerMinutes} minutes.`));
    const cancel = systemClock.after(answerMinutes * 60_000, giveUp);
    answer.then(cancel, cancel);
  }

  /** Gives `fallback` if the socket breaks first, where the answer is not worth waiting for. */
  async unlessBroken<Result>(answer: Promise<Result>, fallback: Result) {
    answer.catch(() => {});
    if (!this.isAttached) return fallback;
    let giveUp = () => {};
    const broken = new Promise<Result>((resolve) => {
      giveUp = () => resolve(fallback);
    });
    this.onNextBreak.add(giveUp);
    return Promise.race([answer, broken]).finally(() => this.onNextBreak.delete(giveUp));
  }

  /** Every call fails with `cause`, and whatever the runner still sends is dropped. */
  close(cause: RunnerUnavailable) {
    if (this.isClosed) return;
    this.isClosed = true;
    this.lease.clear();
    this.link.detach(CLOSED_FOR_GOOD);
    this.listener.onClose(cause);
    void this.calls.close(cause);
  }

  private countCall(change: number) {
    this.openCalls += change;
    if (!this.isClosed) this.listener.onUse?.(this.openCalls === 0);
  }
}
