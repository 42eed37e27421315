import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { freePort } from './free-port.js';

const DEBIAN = '/usr/lib/postgresql';

/** PostgreSQL and PgBouncer refuse to run as root. */
export async function unprivilegedAccount() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = async (flag) => Number((await execa('id', [flag, 'postgres'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}

/** The folder of PostgreSQL's programs: `POSTGRES_BIN`, else Debian's newest. */
export function findPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [process.env.POSTGRES_BIN ?? versions.map((version) => join(DEBIAN, version, 'bin'))].flat();
  return folders.find((folder) => existsSync(join(folder, 'initdb')));
}

export const findPgBouncer = () =>
  [...process.env.PATH.split(delimiter), '/usr/sbin'].map((folder) => join(folder, 'pgbouncer')).find(existsSync);

/** A PostgreSQL of the test's own, to stop and start. */
export async function startCluster(scratch, parent = tmpdir()) {
  const bin = findPostgres();
  const cwd = mkdtempSync(join(parent, 'tp-cluster-'));
  const port = await freePort();
  const user = await unprivilegedAccount();
  chownSync(cwd, user.uid, user.gid);
  const run = (program, ...args) => execa(join(bin, program), ['--pgdata=data', ...args], { cwd, ...user });
  const cluster = {
    port,
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => run('pg_ctl', '--log=/dev/null', '--wait', `--options=-h 127.0.0.1 -p ${port} -k ''`, 'start'),
    stop: (mode) => run('pg_ctl', `--mode=${mode}`, '--wait', 'stop'),
  };
  scratch.cleanups.push(async () => {
    await cluster.stop('immediate').catch(() => {});
    rmSync(cwd, { recursive: true, force: true });
  });
  await run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C.UTF-8', '--no-sync');
  await cluster.start();
  return cluster;
}
