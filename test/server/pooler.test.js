// @module-tag postgres
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { findPgBouncer, unprivilegedAccount } from '../support/cluster.js';
import { freePort } from '../support/free-port.js';
import { TestServer, test } from '../support/harness.js';
import { postgresUrl } from '../support/scratch.js';

/** PgBouncer in session mode, in front of the tests' PostgreSQL. Returns its address. */
async function startPooler(scratch) {
  const { hostname, port, username, password } = new URL(postgresUrl);
  const folder = mkdtempSync(join(tmpdir(), 'tp-pooler-'));
  chmodSync(folder, 0o755);
  const pooled = Object.assign(new URL(postgresUrl), { host: `127.0.0.1:${await freePort()}` });
  const settings = `
[databases]
* = host=${hostname} port=${port} user=${username} ${password && `password=${password}`}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${pooled.port}
unix_socket_dir =
auth_type = any
pool_mode = session
`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  const account = await unprivilegedAccount();
  const pooler = execa(findPgBouncer(), ['pgbouncer.ini'], { cwd: folder, ...account, reject: false });
  scratch.cleanups.push(async () => {
    pooler.kill('SIGKILL');
    await pooler;
    rmSync(folder, { recursive: true });
  });
  let log = '';
  pooler.stderr.on('data', (text) => {
    log += text;
  });
  await expect.poll(() => log).toContain('process up');
  return pooled.href;
}

test.skipIf(!postgresUrl)('the server runs behind PgBouncer, and still keeps a second out', async ({ scratch }) => {
  const pooled = await startPooler(scratch);
  const { env: direct } = await scratch.storage();
  const env = { DATABASE_URL: new URL(new URL(direct.DATABASE_URL).pathname, pooled).href };
  const server = await TestServer.start(scratch, { env });
  const { id } = await server.api.tasks.create.mutate({ title: 'A', prompt: 'Go', agentId: 'demo', step: 'Backlog' });
  expect((await server.api.tasks.list.query({})).items).toMatchObject([{ id }]);
  await expect(TestServer.start(scratch, { env })).rejects.toThrow('already using the database');
});
