import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { installation } from '@/common/installation';
import { AppError } from '@/domain/error';
import { RUNNER_PATH, RUNNER_VERSION_HEADER } from '@/domain/runner';
import { SOCKET_OPTIONS } from '../link/handshake';

const DIAL_MS = 5000;
/** Trying again cannot change these. A proxy in front of a server that is away answers with others. */
const FINAL_CODES = ['unauthorized', 'forbidden', 'precondition'] as const;

/** The server will not have this runner. */
export class Refusal extends AppError {}

function errorOf(status: number | undefined, body: string) {
  try {
    const { code, message } = JSON.parse(body).error;
    return FINAL_CODES.includes(code) ? new Refusal(code, String(message)) : new Error(message);
  } catch {
    return new Error(`It answered with HTTP ${status}.`);
  }
}

export function dial(serverUrl: string, token: string, signal: AbortSignal) {
  return new Promise<WebSocket>((resolve, reject) => {
    const socket = new WebSocket(new URL(RUNNER_PATH, serverUrl), {
      ...SOCKET_OPTIONS,
      handshakeTimeout: DIAL_MS,
      headers: { authorization: `Bearer ${token}`, [RUNNER_VERSION_HEADER]: installation.version },
    });
    const giveUp = () => socket.terminate();
    signal.addEventListener('abort', giveUp);
    socket.once('close', () => signal.removeEventListener('abort', giveUp));
    socket.on('error', reject);
    socket.once('open', () => {
      signal.removeEventListener('abort', giveUp);
      resolve(socket);
    });
    socket.once('unexpected-response', async (_request, response) => {
      reject(errorOf(response.statusCode, await text(response).catch(() => '')));
      socket.terminate();
    });
  });
}
