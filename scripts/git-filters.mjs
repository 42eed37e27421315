// Makes sure that the server tests have Git LFS and git-crypt: those on PATH, else Debian's packages.
import which from 'which';
import { aptInstall } from './apt.mjs';

const findMissing = () => ['git-lfs', 'git-crypt'].filter((program) => !which.sync(program, { nothrow: true }));

if (findMissing().length > 0) aptInstall(...findMissing());
if (findMissing().length > 0) {
  console.error(`These tests need ${findMissing().join(' and ')} on PATH. Install that, then run them again.`);
  process.exit(1);
}
