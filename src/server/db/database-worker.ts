import { existsSync, fsyncSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

export interface WorkerSettings {
  folder: string;
  socketPath: string;
  /** One shared integer that counts the syncs to disk. */
  syncs: Int32Array;
}

interface NodeFileSystem {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

const { folder, socketPath, syncs }: WorkerSettings = workerData;

// Made under another name first: a kill during initdb must not leave half a database.
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, folder);
}

const SETTINGS = [
  'fsync=on',
  'wal_sync_method=fsync',
  // A plan that was prepared while its table was small must not go on reading all of it.
  'enable_seqscan=off',
  // The system caches the files too, and WebAssembly never gives memory back.
  'shared_buffers=16MB',
  'min_wal_size=32MB',
  'max_wal_size=64MB',
];

// PGlite turns fsync off (-F), and its file system has no fsync to call. NODEFS is an internal: the version is pinned.
const database = await PGlite.create(folder, {
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...SETTINGS.flatMap((setting) => ['-c', setting]),
  ],
});
(database.Module as unknown as NodeFileSystem).NODEFS.stream_ops.fsync = ({ nfd }) => {
  // Directories have no descriptor of their own here.
  if (nfd === undefined) return 0;
  fsyncSync(nfd);
  Atomics.add(syncs, 0, 1);
  return 0;
};

// Replies to Parse, Bind, Describe and Execute wait for the Sync or Flush after them, as PostgreSQL's own do. PGlite
// would wake the client for each.
const BUFFERED_MESSAGE_TYPES = Buffer.from('PBDE');
const execute = database.execProtocolRawStream.bind(database);
const replies: Uint8Array[] = [];
const PANIC = Buffer.from('SPANIC\0VPANIC\0');
function bufferReply(reply: Uint8Array) {
  const copy = Buffer.from(reply);
  replies.push(copy);
  if (!copy.includes(PANIC)) return;
  // PostgreSQL would abort now, as when it cannot write its log. PGlite would never return.
  parentPort?.postMessage({ panic: copy.toString().split('\0M').at(-1)?.split('\0')[0] });
  process.exit(1);
}
database.execProtocolRawStream = async (message, { onRawData }) => {
  await execute(message, { syncToFs: false, onRawData: bufferReply });
  if (!BUFFERED_MESSAGE_TYPES.includes(message[0] ?? 0)) onRawData(Buffer.concat(replies.splice(0)));
};

const server = new PGLiteSocketServer({ db: database, path: socketPath });
await server.start();

parentPort?.once('message', async () => {
  await server.stop();
  await database.close();
  parentPort?.postMessage('closed');
});
parentPort?.postMessage('ready');
