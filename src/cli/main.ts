#!/usr/bin/env node
import { CommanderError } from 'commander';
import { AppError, messageOf } from '@/domain/error';
import { printable } from './output';
import { createProgram } from './program';

function asFailure(thrown: unknown) {
  if (thrown instanceof AppError) return thrown;
  if (!(thrown instanceof CommanderError)) return new AppError('internal', messageOf(thrown));
  if (thrown.exitCode === 0) return null;
  const cause = thrown.code === 'commander.help' ? 'name a command' : thrown.message.replace(/^error: /, '');
  return new AppError('validation', `${cause} (see --help)`);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

const program = createProgram();
await program.parseAsync().catch((thrown) => {
  const failure = asFailure(thrown);
  if (!failure) return;
  const { code, message } = failure;
  // Read from argv, because parsing may be the very thing that failed.
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: { code, message } }));
  else console.error(`taskproof: ${printable(message)}`);
  process.exitCode = 1;
});
