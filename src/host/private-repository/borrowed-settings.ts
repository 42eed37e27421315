// A sandbox's repository has copies of the real one's settings and hooks.
import { existsSync } from 'node:fs';
import { mkdir, readFile, readlink, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Hook, RepositorySeed } from './seed';

export const BORROWED_SETTINGS = 'taskproof-borrowed-config';

/** It holds each hook as it was last copied. One that differs from that now was installed inside the sandbox. */
const HOOKS_RECORD = 'taskproof-borrowed-hooks';

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** In the syntax of git's config file. One `git config` for each would take longer than all the rest. */
function formatSetting([name, value]: [string, string]) {
  const [section, ...rest] = name.split('.');
  const key = rest.pop();
  const header = rest.length > 0 ? `${section} ${quoted(rest.join('.'))}` : section;
  return `[${header}]\n\t${key} = ${quoted(value)}\n`;
}

export async function writeBorrowedSettings(gitDir: string, seed: RepositorySeed) {
  // By a rename, since an agent's git may be reading it.
  const file = join(gitDir, BORROWED_SETTINGS);
  await writeFile(`${file}.new`, seed.settings.map(formatSetting).join(''));
  await rename(`${file}.new`, file);
  await copyHooks(gitDir, seed.hooks);

  const keys = join(seed.gitDir, 'git-crypt');
  const ownKeys = join(gitDir, 'git-crypt');
  if (existsSync(keys) && !existsSync(ownKeys)) await symlink(keys, ownKeys);
}

const contentOf = (hook: Hook) => ('linkTo' in hook ? hook.linkTo : hook.base64);

async function copyHooks(gitDir: string, hooks: Hook[]) {
  const folder = join(gitDir, 'hooks');
  await mkdir(folder, { recursive: true });
  const earlier: Hook[] = JSON.parse(await readFile(join(gitDir, HOOKS_RECORD), 'utf8').catch(() => '[]'));
  const readHook = (name: string) =>
    readlink(join(folder, name)).catch(() => readFile(join(folder, name), 'base64').catch(() => null));

  for (const hook of earlier) {
    if ((await readHook(hook.name)) === contentOf(hook)) await rm(join(folder, hook.name));
  }
  for (const hook of hooks) {
    const file = join(folder, hook.name);
    if ((await readHook(hook.name)) !== null) continue;
    if ('linkTo' in hook) await symlink(hook.linkTo, file);
    else await writeFile(file, hook.base64, { encoding: 'base64', mode: 0o755 });
  }
  await writeFile(join(gitDir, HOOKS_RECORD), JSON.stringify(hooks));
}
