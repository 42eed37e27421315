// The bridge imports this file, so it imports nothing but Node.

import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function dial(host: string, port: number) {
  const socket = connect({ host, port, noDelay: true });
  await once(socket, 'connect');
  return socket;
}

/** A program that listens on "localhost" has only one of the two addresses. */
export const dialLoopback = (port: number) => dial('127.0.0.1', port).catch(() => dial('::1', port));
