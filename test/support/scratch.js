import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import postgres from 'postgres';
import { templates } from './quick-start.js';

/** With this set, the server tests run on PostgreSQL, each server in a database of its own. */
export const postgresUrl = process.env.TEST_DATABASE_URL;

const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgSign=false', 'gc.auto=0'];

export const git = (cwd, ...args) =>
  execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export function commitAll(path) {
  git(path, 'add', '--all');
  git(path, 'commit', '--quiet', '--message=Work');
}

export function writeScript(folder, name, body) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function administer(url, statement) {
  const sql = postgres(url, { max: 1, onnotice() {} });
  await sql.unsafe(statement).finally(() => sql.end());
}

/** A temporary folder, and everything that must be ended along with it. */
export class Scratch {
  cleanups = [];

  constructor(root = mkdtempSync(join(tmpdir(), 'tp-'))) {
    this.root = realpathSync(root);
  }

  folder(name = randomUUID().slice(0, 8)) {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  repository(files = { 'README.md': 'hello\n' }, name = undefined) {
    const path = this.folder(name);
    git(path, 'init', '--initial-branch=main');
    writeFiles(path, files);
    commitAll(path);
    return path;
  }

  /** A data folder, and the environment that goes with it. With `template: null`, the server makes its own embedded database. */
  async storage({ postgresUrl: url = postgresUrl, template = templates.migrated, dataDir = this.folder() } = {}) {
    const env = { PATH: process.env.PATH, HOME: this.folder('home') };
    if (!url) {
      if (template && existsSync(template))
        cpSync(template, join(dataDir, 'database'), { recursive: true, dereference: true });
      return { dataDir, env };
    }
    const name = `taskproof_${randomUUID().replaceAll('-', '')}`;
    await administer(url, `create database ${name}`);
    this.cleanups.push(() => administer(url, `drop database ${name} with (force)`));
    return { dataDir, env: { ...env, DATABASE_URL: new URL(name, url).href } };
  }

  async remove() {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** For a fixture of either test runner. */
export async function withScratch(use) {
  const scratch = new Scratch();
  await use(scratch);
  await scratch.remove();
}
