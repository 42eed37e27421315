import type { WebSocket } from 'ws';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { CLOSED_FOR_GOOD, type Hello, helloSchema, onFirstMessage, TOKEN_IN_USE } from '../link/handshake';
import { type ConnectionDeps, type ConnectionListener, RunnerConnection } from './runner-connection';

interface RunnerListener extends ConnectionListener {
  onConnect(connection: RunnerConnection): void;
}

interface Waiter {
  resolve(connection: RunnerConnection): void;
  reject(cause: RunnerUnavailable): void;
}

/** One runner, as the server knows it, through all its links. It begins as one that is awaited. */
export class RemoteRunner {
  connection: RunnerConnection | null = null;
  /** Why it has no connection. Null while it has one, or is awaited. */
  absence: RunnerUnavailable | null = null;
  private isRetired = false;
  private waiters: Waiter[] = [];

  constructor(
    private readonly deps: ConnectionDeps,
    private readonly listener: RunnerListener,
  ) {}

  async connected() {
    if (this.absence) throw this.absence;
    return (
      this.connection ?? new Promise<RunnerConnection>((resolve, reject) => this.waiters.push({ resolve, reject }))
    );
  }

  accept(socket: WebSocket) {
    socket.on('error', () => {});
    onFirstMessage(socket, helloSchema, (hello) => this.greet(socket, hello));
  }

  /** Ends its link, or the wait for one. It may connect again. */
  drop(cause: RunnerUnavailable) {
    this.connection?.close(cause);
    this.absence = cause;
    for (const { reject } of this.waiters.splice(0)) reject(cause);
  }

  retire(cause: RunnerUnavailable) {
    this.isRetired = true;
    this.drop(cause);
  }

  private greet(socket: WebSocket, { link, facts }: Hello) {
    const { connection: earlier, listener } = this;
    if (this.isRetired) return socket.close(CLOSED_FOR_GOOD);
    if (link) {
      if (link.id !== earlier?.id) return socket.close(CLOSED_FOR_GOOD);
      earlier.attach(socket, link.received);
      return listener.onChange();
    }
    // Two machines with one token would otherwise end each other's work in turn. A dead socket is noticed soon.
    if (earlier?.isAttached) return socket.close(TOKEN_IN_USE);

    earlier?.close(new RunnerUnavailable('runner_lost', 'It was restarted.'));
    if (this.isRetired) return socket.close(CLOSED_FOR_GOOD);
    const connection = new RunnerConnection(this.deps, facts, {
      ...listener,
      onClose: (cause) => {
        this.connection = null;
        this.absence = cause;
        listener.onClose(cause);
      },
    });
    this.connection = connection;
    this.absence = null;
    connection.attach(socket, 0);
    listener.onConnect(connection);
    for (const { resolve } of this.waiters.splice(0)) resolve(connection);
  }
}
