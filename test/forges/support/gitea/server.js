import { createHash } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { freePort } from '../../../support/free-port.js';
import { findOrInstallGitea } from './program.js';

export const ADMIN = { login: 'gitea-admin', password: 'a password for tests' };

/** Small, so that a test of paging needs few items. */
export const GITEA_PAGE_SIZE = 10;

const settings = (folder, port) => `
RUN_MODE = prod
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
PUBLIC_URL_DETECTION = auto
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_TIMEOUT = 20000
AUTO_MIGRATION = false
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$10$20
SUCCESSFUL_TOKENS_CACHE_SIZE = 1000
[api]
MAX_RESPONSE_ITEMS = ${GITEA_PAGE_SIZE}
DEFAULT_PAGING_NUM = ${GITEA_PAGE_SIZE}
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** Gitea refuses to run as root. */
async function unprivilegedAccount() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = async (flag) => Number((await execa('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}

/** That account may not be allowed into the folder where the program is. */
function placeProgram(program, path) {
  try {
    linkSync(program, path);
  } catch {
    copyFileSync(program, path);
  }
}

/** Making the tables takes most of a first start, so the database is kept for each build of Gitea. */
async function placeDatabase(program, path, { gitea, account }) {
  const { size, mtimeMs } = statSync(program);
  const build = createHash('sha256').update(`${program} ${size} ${mtimeMs}`).digest('hex').slice(0, 8);
  const template = resolve('.cache', `gitea-database-${build}`);
  if (existsSync(template)) {
    copyFileSync(template, path);
    chownSync(path, account.uid, account.gid);
    return;
  }
  await gitea(['migrate']);
  const admin = [`--username=${ADMIN.login}`, `--password=${ADMIN.password}`, '--email=admin@example.com', '--admin'];
  await gitea(['admin', 'user', 'create', ...admin, '--must-change-password=false']);
  mkdirSync('.cache', { recursive: true });
  copyFileSync(path, `${template}.${process.pid}`);
  renameSync(`${template}.${process.pid}`, template);
}

async function untilItAnswers(url, server) {
  while (!(await fetch(`${url}/api/v1/version`).catch(() => null))?.ok) {
    const ended = await Promise.race([server, sleep(100)]);
    if (ended) throw new Error(`Gitea did not start.\n${ended.all}`);
  }
}

/** A real Gitea on loopback, which ends with `scratch`. Returns its address. */
export async function startGitea(scratch) {
  const program = realpathSync(findOrInstallGitea());
  const account = await unprivilegedAccount();
  const folder = scratch.folder('gitea');
  const port = await freePort();
  chmodSync(scratch.root, 0o711);
  placeProgram(program, join(folder, 'gitea'));
  writeFileSync(join(folder, 'app.ini'), settings(folder, port));
  for (const path of [folder, join(folder, 'app.ini')]) chownSync(path, account.uid, account.gid);

  const env = { PATH: process.env.PATH, HOME: folder, USER: 'gitea' };
  const options = { ...account, cwd: folder, env, extendEnv: false, all: true };
  const gitea = (args, more) =>
    execa(join(folder, 'gitea'), [`--config=${folder}/app.ini`, ...args], { ...options, ...more });
  await placeDatabase(program, join(folder, 'gitea.db'), { gitea, account });

  const server = gitea(['web'], { reject: false, killSignal: 'SIGKILL' });
  scratch.cleanups.push(async () => {
    server.kill();
    await server;
  });
  const url = `http://127.0.0.1:${port}`;
  await untilItAnswers(url, server);
  return url;
}
