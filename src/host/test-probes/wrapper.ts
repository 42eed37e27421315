// Runs `go test` or `cargo test` for shim.sh. Neither takes a plugin, so their results are read from what they print.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { LineSplitter } from '@/common/line-splitter';
import { readCargoTest } from './cargo-test';
import { claimRun, send } from './channel';
import { readGoTest } from './go-test';

/** Follows one run of a program. */
export interface OutputReader {
  args: string[];
  /** If set, the reader prints what a person is to see of standard output. */
  printsOutput: boolean;
  onOutputLine(line: string): void;
  onErrorLine(line: string): void;
  onExit(code: number): void;
}

const NOT_FOUND = 127;

const [program = '', ...args] = process.argv.slice(2);
const print = (text: string) => void process.stdout.write(text);
const reader = program === 'go' ? readGoTest(args, send, print) : readCargoTest(args, send);

process.env.NODE_OPTIONS = process.env.TASKPROOF_TEST_NODE_OPTIONS ?? '';
if (reader) claimRun();

function readLines(stream: Readable | null, onLine: (line: string) => void) {
  const lines = new LineSplitter(onLine);
  stream?.setEncoding('utf8');
  stream?.on('data', (text: string) => lines.write(text)).on('end', () => lines.end());
}

const child = spawn(program, reader?.args ?? args, { stdio: reader ? ['inherit', 'pipe', 'pipe'] : 'inherit' });
if (reader) {
  readLines(child.stdout, reader.onOutputLine);
  readLines(child.stderr, reader.onErrorLine);
  if (!reader.printsOutput) child.stdout?.pipe(process.stdout);
  child.stderr?.pipe(process.stderr);
}
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
// As after `| head`: the program meets the closed pipe itself.
process.stdout.on('error', () => child.stdout?.destroy());

child.on('error', () => {
  console.error(`${program}: not found`);
  process.exit(NOT_FOUND);
});
child.on('close', (code, signal) => {
  const exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
  reader?.onExit(exitCode);
  process.exitCode = exitCode;
});
