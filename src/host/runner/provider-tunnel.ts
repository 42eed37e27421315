import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Launch } from '../host';
import type { Call } from '../link/call';
import { streamOf } from '../link/join-streams';
import { GATEWAY_URL } from '../network/address';
import type { ServerCalls } from './server-calls';

/**
 * An agent in a container could read a key that its runner held. So its requests to providers go, through a port of its
 * own, to a gateway on the server, which adds the key there.
 */
export async function withProviderTunnel<Result>(
  launch: Launch,
  server: ServerCalls,
  { id: launchId }: Call,
  run: (launch: Launch) => Promise<Result>,
) {
  const listener = createServer({ noDelay: true }, (socket) => {
    const stream = streamOf(server.start('gateway', { launchId }).call);
    socket.on('error', () => {}).on('close', () => stream.destroy());
    socket.pipe(stream).pipe(socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const env = Object.entries(launch.env).map(([name, value]) => [name, value?.replaceAll(GATEWAY_URL, url)]);
  try {
    return await run({ ...launch, env: Object.fromEntries(env) });
  } finally {
    listener.close();
  }
}
