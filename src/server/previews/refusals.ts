import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';

/** These are read at a preview's origin, where no catalogue is loaded. */
const REFUSALS = {
  no_pass: {
    status: 401,
    en: 'This preview is for members of its project. Open it from the task’s Preview panel.',
    zh: '此预览仅供项目成员查看。请从任务的“预览”面板打开。',
  },
  foreign: {
    status: 403,
    en: 'A preview takes requests only from its own pages.',
    zh: '预览只接受来自其自身页面的请求。',
  },
  not_running: {
    status: 502,
    en: 'The app does not answer. Its log is in the task’s Preview panel, where you can start it again.',
    zh: '应用没有响应。可在任务的“预览”面板中查看日志并重新启动。',
  },
};

type Refusal = keyof typeof REFUSALS;

export function refuse({ headers }: IncomingMessage, response: ServerResponse, refusal: Refusal) {
  const { status, en, zh } = REFUSALS[refusal];
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' });
  response.end(headers['accept-language']?.startsWith('zh') ? zh : en);
}

export function refuseUpgrade(socket: Duplex, refusal: Refusal) {
  const { status } = REFUSALS[refusal];
  socket.on('error', () => {});
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}
