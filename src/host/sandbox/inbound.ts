import { createServer, type Socket } from 'node:net';
import { CONNECTED, DIAL } from './paths';

/**
 * The way to a port inside a sandbox. A socket that the sandbox made could be swapped for a link, so the host dials none.
 * The bridge keeps one spare connection to the host instead, and joins it to the port when the host asks.
 */
export class Inbound {
  readonly server = createServer((socket) => this.offer(socket));
  private readonly sockets = new Set<Socket>();
  private readonly waiting: ((socket: Socket | null) => void)[] = [];
  private spare: Socket | null = null;
  private isClosed = false;

  async connect() {
    const socket = await this.takeSpare();
    if (!socket || (await askToDial(socket)) !== CONNECTED) {
      socket?.destroy();
      throw new Error('Nothing listens on that port of the sandbox.');
    }
    return socket;
  }

  close() {
    this.isClosed = true;
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
    for (const take of this.waiting.splice(0)) take(null);
  }

  private takeSpare() {
    const { spare } = this;
    this.spare = null;
    if (this.isClosed) return null;
    return spare?.writable ? spare : new Promise<Socket | null>((resolve) => this.waiting.push(resolve));
  }

  private offer(socket: Socket) {
    this.sockets.add(socket);
    socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
    const take = this.waiting.shift();
    if (take) take(socket);
    else if (this.spare?.writable) socket.destroy();
    else this.spare = socket;
  }
}

/** The bridge's answer, which is one byte, or null if it hung up. */
function askToDial(socket: Socket) {
  socket.write(DIAL);
  return new Promise<string | null>((resolve) => {
    socket.once('readable', () => resolve(socket.read(1)?.toString() ?? null));
    socket.once('close', () => resolve(null));
  });
}
