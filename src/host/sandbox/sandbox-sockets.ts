import { once } from 'node:events';
import { type FileHandle, open } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import type { BridgeOrders } from './bridge';

/** Makes the Unix sockets that are mounted into sandboxes. */
export class SandboxSockets {
  private handle: Promise<FileHandle> | undefined;
  private count = 0;

  constructor(private readonly folder: string) {}

  /** Returns the socket's path. Closing the server removes it. */
  async listen(server: Server) {
    this.handle ??= open(this.folder, 'r');
    const name = `${++this.count}.socket`;
    // A socket's address holds about 100 bytes, and the data folder's path may be longer.
    await once(server.listen(`/proc/self/fd/${(await this.handle).fd}/${name}`), 'listening');
    return join(this.folder, name);
  }

  /** Gives the bridge, which is the first to connect, its orders. `hangUp` tells it to end its program. */
  async openControl(orders: BridgeOrders) {
    let bridge: Socket | undefined;
    const server = createServer((socket) => {
      socket.on('error', () => {});
      if (bridge) {
        socket.destroy();
        return;
      }
      bridge = socket;
      socket.write(`${JSON.stringify(orders)}\n`);
    });
    return {
      path: await this.listen(server),
      /** Returns false if the bridge had not connected yet. */
      hangUp() {
        server.close();
        bridge?.destroy();
        return bridge !== undefined;
      },
    };
  }

  async close() {
    await (await this.handle)?.close();
  }
}
