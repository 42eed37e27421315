import { existsSync } from 'node:fs';
import { appendFile, mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BRANCHES } from '@/domain/git-state';
import { gitIn } from '../git/git';
import { recordBorrowedRefs } from './borrowed-refs';
import type { RepositorySeed } from './seed';

/**
 * Makes a repository without its files, which borrows the real one's objects. A worktree would share that one's hooks,
 * settings and refs, where whatever an agent planted would run as the server. Returns its git directory.
 */
export async function createPrivateRepository(path: string, seed: RepositorySeed, head: string, branch: string | null) {
  const gitDir = join(path, '.git');
  await mkdir(path);
  // Its refs are written as a file below.
  const init = gitIn(path, { env: { GIT_DEFAULT_REF_FORMAT: 'files' } });
  await init('init', '--quiet', '--template=', `--object-format=${seed.objectFormat}`);
  await mkdir(join(gitDir, 'info'));
  await mkdir(join(gitDir, 'hooks'));

  const refs = branch ? { ...seed.refs, [BRANCHES + branch]: head } : seed.refs;
  const files = {
    ...seed.files,
    'objects/info/alternates': `${join(seed.gitDir, 'objects')}\n`,
    'packed-refs': Object.entries(refs)
      .map(([name, id]) => `${id} ${name}\n`)
      .join(''),
    HEAD: branch ? `ref: ${BRANCHES}${branch}\n` : `${head}\n`,
  };
  for (const [name, content] of Object.entries(files)) if (content) await writeFile(join(gitDir, name), content);
  await appendFile(join(gitDir, 'config'), seed.settings.map(formatSetting).join(''));
  await recordBorrowedRefs(gitDir, seed.refs);

  for (const hook of seed.hooks) {
    const file = join(gitDir, 'hooks', hook.name);
    if ('linkTo' in hook) await symlink(hook.linkTo, file);
    else await writeFile(file, hook.base64, { encoding: 'base64', mode: 0o755 });
  }
  const keys = join(seed.gitDir, 'git-crypt');
  if (existsSync(keys)) await symlink(keys, join(gitDir, 'git-crypt'));
  return gitDir;
}

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** In the syntax of git's config file. One `git config` for each would take longer than all the rest. */
function formatSetting([name, value]: [string, string]) {
  const [section, ...rest] = name.split('.');
  const key = rest.pop();
  const header = rest.length > 0 ? `${section} ${quoted(rest.join('.'))}` : section;
  return `[${header}]\n\t${key} = ${quoted(value)}\n`;
}
