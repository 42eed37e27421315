import {
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type ServerResponse,
  STATUS_CODES,
  request as sendRequest,
} from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { bodyFramingHeaders, UPGRADE_HEADERS, withoutHeaders } from '@/common/http-headers';
import { headersForApp, headersForBrowser, type Origins } from './headers';
import { LOCATION_SCRIPT_TAG } from './location-script';

/** Opens a byte stream to the app. It takes no address, so no request can lead anywhere else. */
export type Connect = () => Promise<{ stream: Duplex; port: number }>;

interface Route extends Omit<Origins, 'appOrigin'> {
  connect: Connect;
}

interface Answer {
  answer: IncomingMessage;
  /** Set if the app switched to a WebSocket. */
  upgraded?: Duplex;
}

/** Each request has a connection of its own, which ends when the browser's side does. */
async function ask(
  request: IncomingMessage,
  client: ServerResponse | Duplex,
  route: Route,
  extra: OutgoingHttpHeaders,
) {
  const { stream, port } = await route.connect();
  stream.on('error', () => {});
  client.once('close', () => stream.destroy());
  if (client.destroyed) {
    stream.destroy();
    throw new Error('The browser hung up.');
  }
  const origins = { ...route, appOrigin: `http://localhost:${port}` };
  const headers = withoutHeaders(headersForApp(request.headers, origins), (name) => name === 'content-length');
  const outgoing = sendRequest({
    createConnection: () => stream,
    method: request.method,
    path: request.url,
    headers: { ...headers, ...extra },
  });
  const { answer, upgraded } = await new Promise<Answer>((resolve, reject) => {
    outgoing.on('error', reject);
    outgoing.on('response', (answer) => resolve({ answer }));
    outgoing.on('upgrade', (answer, socket, head) => {
      socket.unshift(head);
      resolve({ answer, upgraded: socket });
    });
    if (extra.upgrade) outgoing.end();
    else request.pipe(outgoing);
  });
  return { answer, upgraded, status: answer.statusCode ?? 502, headers: headersForBrowser(answer.headers, origins) };
}

/** Over plain HTTP, browsers send no Sec-Fetch headers. The other one marks a navigation there. */
const isNavigation = ({ headers }: IncomingMessage) =>
  headers['sec-fetch-mode'] === 'navigate' || headers['upgrade-insecure-requests'] === '1';

const isPlainPage = ({ statusCode, headers }: IncomingMessage) =>
  /^text\/html\b/i.test(headers['content-type'] ?? '') && !headers['content-encoding'] && statusCode !== 206;

async function* withLocationScript(page: AsyncIterable<Buffer>) {
  yield* page;
  yield LOCATION_SCRIPT_TAG;
}

export async function forwardRequest(request: IncomingMessage, response: ServerResponse, route: Route) {
  const navigates = isNavigation(request);
  const extra = { ...bodyFramingHeaders(request), ...(navigates && { 'accept-encoding': 'identity' }) };
  const { answer, upgraded, status, headers } = await ask(request, response, route, extra);
  if (upgraded) throw new Error('The app switched protocols unasked.');
  const getsScript = navigates && isPlainPage(answer) && !headers['content-disposition'];
  if (getsScript) delete headers['content-length'];
  // A stream of events may send its first one much later.
  response.writeHead(status, headers).flushHeaders();
  await pipeline(getsScript ? withLocationScript(answer) : answer, response);
}

export async function forwardUpgrade(request: IncomingMessage, socket: Duplex, route: Route) {
  const { answer, upgraded, status, headers } = await ask(request, socket, route, UPGRADE_HEADERS);
  const fields = Object.entries({ ...headers, ...(upgraded ? UPGRADE_HEADERS : { connection: 'close' }) });
  const lines = fields.flatMap(([name, values]) => [values].flat().map((value) => `${name}: ${value}\r\n`));
  socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join('')}\r\n`, 'latin1');
  await Promise.allSettled([pipeline(upgraded ?? answer, socket), upgraded && pipeline(socket, upgraded)]);
  socket.destroy();
}
