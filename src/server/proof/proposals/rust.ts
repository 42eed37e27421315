import { join } from 'shlex';
import { type Folder, outermost } from './folder';
import { checkIn, hideFolders, leavingNoLock, type Project, wouldAddLock } from './project';

const LOCK = 'Cargo.lock';

async function describeCrate(folder: Folder): Promise<Project> {
  const isWorkspace = /^\s*\[workspace[\].]/m.test(await folder.text('Cargo.toml'));
  const locked = folder.has(LOCK) ? ['--locked'] : [];
  const fetch = join(['cargo', 'fetch', ...locked]);
  // Without --no-fail-fast, the first test program that fails hides the results of the others.
  const test = ['cargo', 'test', ...(isWorkspace ? ['--workspace'] : []), ...locked, '--no-fail-fast'];
  const addsLock = await wouldAddLock(folder, LOCK);
  return {
    ecosystem: 'rust',
    tool: 'Cargo',
    folder,
    setUp: [...(await hideFolders(folder, ['target'])), addsLock ? leavingNoLock(LOCK, fetch) : fetch],
    // Tests can lie in any source file, so only a run tells whether there are some.
    checks: [checkIn(folder, 'cargo test', addsLock ? leavingNoLock(LOCK, join(test)) : test)],
  };
}

export const detectRust = (top: Folder) => Promise.all(outermost(top.foldersWith(/^Cargo\.toml$/)).map(describeCrate));
