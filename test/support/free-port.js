import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the ports that the system hands out, so that nothing takes it while its server is down. */
export async function freePort() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const server = createServer().listen(port, '127.0.0.1');
    const isFree = await once(server, 'listening').catch(() => false);
    if (isFree) return new Promise((done) => server.close(() => done(port)));
  }
}
