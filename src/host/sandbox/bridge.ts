// The first program in a sandbox. It opens the way to the gateway on the sandbox's own loopback, starts the program
// that the host names on the control socket, and ends that program gently when the host hangs up.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { constants, getPriority } from 'node:os';
import { dirname } from 'node:path';
import { linkSignIn, type SignInOrders } from '../accounts/link-sign-in';
import { lowerSessionPriority } from '../capacity/priority';
import { GATEWAY_URL } from '../network/address';
import { dialLoopback } from '../network/loopback';
import { CONNECTED, CONTROL_SOCKET, GATEWAY_SOCKET, INBOUND_SOCKET } from './paths';

export interface BridgeOrders {
  argv: string[];
  cwd: string;
  /** Sent this way, they reach neither a command line nor any process outside the sandbox. */
  env: Record<string, string | undefined>;
  /** Ports of the server's loopback that the project allows. Programs dial those directly, and not through a proxy. */
  tunnels: { host: string; port: number }[];
  links: { path: string; target: string }[];
  signIn?: SignInOrders;
  /** The one port of the sandbox that the host may reach. */
  servedPort?: number;
}

const RECHECK_MS = 25;
/** Longer than the host waits, so that a living host is the one to kill it. */
const GRACE_MS = 3000;

function join(one: Socket, other: Socket) {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}

const dialGateway = () => connect({ path: GATEWAY_SOCKET, allowHalfOpen: true });

function tunnel(client: Socket, destination: string) {
  const gateway = dialGateway().on('error', () => client.destroy());
  client.on('error', () => gateway.destroy());
  gateway.write(`CONNECT ${destination} HTTP/1.1\r\nHost: ${destination}\r\n\r\n`);
  let head = Buffer.alloc(0);
  gateway.on('data', function readHead(chunk: Buffer) {
    head = Buffer.concat([head, chunk]);
    const end = head.indexOf('\r\n\r\n');
    if (end < 0) return;
    gateway.off('data', readHead);
    if (!head.toString('latin1').startsWith('HTTP/1.1 200')) {
      gateway.destroy();
      client.destroy();
      return;
    }
    client.write(head.subarray(end + 4));
    join(client, gateway);
  });
}

/** Keeps a spare connection to the host, whose first byte asks for it to be joined to the port. */
function offerInbound(port: number) {
  const host = connect({ path: INBOUND_SOCKET, allowHalfOpen: true }).on('error', () => {});
  host.once('data', async () => {
    offerInbound(port);
    const program = await dialLoopback(port).catch(() => null);
    if (!program) return void host.destroy();
    host.write(CONNECTED);
    join(host, program);
    host.on('close', () => program.destroy());
  });
}

const listen = (host: string, port: number, serve: (client: Socket) => void) =>
  once(createServer({ allowHalfOpen: true, noDelay: true }, serve).listen(port, host), 'listening');

/** A file that is there already stays. */
function makeLink({ path, target }: BridgeOrders['links'][number]) {
  try {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  } catch {
    // The program is told by whatever it then cannot find.
  }
}

/** An agent that went on without its link could work under someone else's sign-in. */
function linkSignInOrExit(orders: SignInOrders) {
  try {
    return linkSignIn(orders);
  } catch (error) {
    console.error(`The sandbox could not prepare the agent’s sign-in. ${error}`);
    process.exit(1);
  }
}

async function readOrders(control: Socket): Promise<BridgeOrders> {
  let text = '';
  while (!text.endsWith('\n')) text += (await once(control, 'data'))[0];
  return JSON.parse(text);
}

/** Process 1 is bubblewrap's, and the sandbox has no other processes than its own. */
const othersRemain = () => readdirSync('/proc').some((name) => Number(name) > 1 && Number(name) !== process.pid);

// So that `pkill node` spares it.
process.title = 'taskproof-bridge';
// A terminal's keys, and a script's `kill 0`, are for the program.
for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTSTP', 'SIGTERM'] as const) process.on(signal, () => {});
// bubblewrap has made a new session, which would otherwise compete with the server as its equal.
if (getPriority() > 0) lowerSessionPriority(process.pid, getPriority()).catch(() => {});

async function main() {
  const control = connect(CONTROL_SOCKET).setEncoding('utf8');
  const { argv, cwd, env, tunnels, links, signIn, servedPort } = await readOrders(control);
  const { hostname, port: gatewayPort } = new URL(GATEWAY_URL);
  await listen(hostname, Number(gatewayPort), (client) => join(client, dialGateway()));
  // A port below 1024 cannot be opened here, and is reached through the proxy only.
  await Promise.allSettled(
    tunnels.map(({ host, port }) => {
      const address = host === 'localhost' ? hostname : host.replace(/^\[|\]$/g, '');
      return listen(address, port, (client) => tunnel(client, `${host}:${port}`));
    }),
  );
  if (servedPort) offerInbound(servedPort);
  for (const link of links) makeLink(link);
  if (signIn) process.on('exit', linkSignInOrExit(signIn));

  let isEnding = false;
  const program = spawn('/bin/sh', ['-c', 'cd "$1" && shift && exec "$@"', 'sh', cwd, ...argv], {
    env: env as NodeJS.ProcessEnv,
    stdio: 'inherit',
  });
  program.on('exit', function exit(code: number | null, signal: NodeJS.Signals | null) {
    // An agent's adapter exits at once on SIGTERM, while the agent behind it still writes its log.
    if (isEnding && othersRemain()) setTimeout(exit, RECHECK_MS, code, signal);
    else process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0));
  });
  // bubblewrap passes no signal on. Within a sandbox, -1 means every process but this one and process 1.
  control.on('error', () => {});
  control.on('close', () => {
    isEnding = true;
    // A server that was killed cannot come back to end a program that ignores this.
    setTimeout(() => process.exit(128 + constants.signals.SIGKILL), GRACE_MS);
    if (othersRemain()) process.kill(-1, 'SIGTERM');
  });
}

void main();
