// Makes sure that the sandbox's tests have bubblewrap: the one on PATH, else Debian's package. Only Linux has it.
import which from 'which';
import { aptInstall } from './apt.mjs';

const isMissing = () => process.platform === 'linux' && !which.sync('bwrap', { nothrow: true });

if (isMissing()) aptInstall('bubblewrap');
if (isMissing()) {
  console.error('These tests need bubblewrap (bwrap) on PATH. Install that, then run them again.');
  process.exit(1);
}
