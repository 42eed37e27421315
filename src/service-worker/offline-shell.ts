import { exportedFile } from '@/domain/exported-file';

/** Filled in by the build. A catalogue has a language; every other file is for all. */
declare const SHELL: { version: string; files: { path: string; language?: string }[] };

const CACHE = `shell-${SHELL.version}`;

/** A network that swallows requests must not keep the app from opening. */
const NETWORK_TIMEOUT_MS = 5000;

const stored = (file: string) => caches.match(file, { cacheName: CACHE, ignoreVary: true });

/**
 * Prefers the server's copy, so that an upgrade shows at once. The stored copy is used when there is no answer, or a
 * 5xx, which is what a proxy sends when its server is down.
 */
async function freshOrStored(request: Request, file: string) {
  const fresh = fetch(request);
  const timeout = new Promise<null>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, null));
  const response = await Promise.race([fresh.catch(() => null), timeout]);
  return response && response.status < 500 ? response : ((await stored(file)) ?? fresh);
}

/** Stores this build's pages and static files. Any other request goes to the network untouched. */
export function keepOfflineShell(worker: ServiceWorkerGlobalScope) {
  const chosen = new URL(worker.location.href).searchParams.get('language');
  const files = new Set(SHELL.files.filter(({ language = chosen }) => language === chosen).map(({ path }) => path));

  async function install() {
    await (await caches.open(CACHE)).addAll([...files]);
    await worker.skipWaiting();
  }

  async function activate() {
    for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
    await worker.clients.claim();
  }

  worker.addEventListener('install', (event) => event.waitUntil(install()));
  worker.addEventListener('activate', (event) => event.waitUntil(activate()));
  worker.addEventListener('fetch', (event) => {
    const { request } = event;
    const { origin, pathname } = new URL(request.url);
    const file = exportedFile(pathname);
    if (request.method !== 'GET' || origin !== worker.location.origin || !files.has(file)) return;
    const isHashed = file.startsWith('/_next/static/');
    event.respondWith(isHashed ? stored(file).then((copy) => copy ?? fetch(request)) : freshOrStored(request, file));
  });
}
