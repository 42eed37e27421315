import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { AppError } from '@/domain/error';

/** Without an output, readline shows nothing of what is typed. */
function askUnseen(question: string) {
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(question);
  return new Promise<string>((resolve) => {
    terminal.once('line', resolve).once('close', () => resolve(''));
  }).finally(() => {
    terminal.close();
    process.stderr.write('\n');
  });
}

/** From standard input, because a command line shows in the shell's history and in `ps`. */
export async function readToken() {
  const token = process.stdin.isTTY
    ? await askUnseen('Paste the token (it is not shown): ')
    : await text(process.stdin);
  if (token.trim()) return token;
  throw new AppError('validation', 'No token was given. Pass it on standard input, as in "< token.txt".');
}
