// Makes sure that the container tests have podman, what it runs containers with, and what makes their base image.
import which from 'which';
import { aptInstall } from './apt.mjs';

/** Each is a Debian package with a program of its name. catatonit is podman's init, which its pods need. */
const PROGRAMS = ['podman', 'runc', 'catatonit', 'mmdebstrap'];

const missing = () => PROGRAMS.filter((program) => !which.sync(program, { nothrow: true }));

if (process.platform !== 'linux' || process.getuid() !== 0) {
  console.error('These tests need Linux, and root: they start a podman of their own, with its own networks.');
  process.exit(1);
}
if (missing().length > 0) aptInstall(...missing(), 'netavark', 'aardvark-dns', 'iptables', 'iproute2');
if (missing().length > 0) {
  console.error(`These tests need ${missing().join(', ')} on PATH. Install that, then run them again.`);
  process.exit(1);
}
