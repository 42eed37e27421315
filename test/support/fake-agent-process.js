// A real agent process that a test plays: it joins its stdio to the test's socket.
import { connect } from 'node:net';

const socket = connect(process.argv[2]);
socket.write(`${JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env })}\n`);
process.stdin.pipe(socket, { end: false });
socket.pipe(process.stdout);
socket.on('error', () => {}).on('close', () => process.stdout.write('', () => process.exit(3)));
