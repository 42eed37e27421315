import { Readable } from 'node:stream';
import type { Variable } from '@/domain/repository-variables';

const MASK = '***';

/** Line by line, since a program may indent the lines of a key, or end them otherwise. Longest first. */
const secretsOf = (variables: Variable[]) =>
  variables
    .filter(({ isSecret }) => isSecret)
    .flatMap(({ value }) => value.split('\n').map((line) => line.trim()))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);

const mask = (text: string, secrets: string[]) =>
  secrets.reduce((result, secret) => result.replaceAll(secret, MASK), text);

export const maskText = (text: string, variables: Variable[]) => mask(text, secretsOf(variables));

/** A program's output with every secret in it replaced, even one that arrives in pieces. */
export function maskOutput(output: Readable, variables: Variable[]) {
  const secrets = secretsOf(variables);
  return secrets.length > 0 ? Readable.from(masked(output.setEncoding('utf8'), secrets)) : output;
}

async function* masked(pieces: AsyncIterable<string>, longestFirst: string[]) {
  let held = '';
  for await (const piece of pieces) {
    held += piece;
    const cut = safeCut(held, longestFirst);
    if (cut > 0) yield mask(held.slice(0, cut), longestFirst);
    held = held.slice(cut);
  }
  if (held) yield mask(held, longestFirst);
}

/** The last place to cut the text that is inside no secret, whole or just begun. */
function safeCut(text: string, longestFirst: string[]) {
  const longest = longestFirst[0]?.length ?? 0;
  let cut = text.length;
  for (let start = cut - 1; start >= 0 && start > cut - longest; start--) {
    const rest = text.slice(start, start + longest);
    const crossesCut = (secret: string) =>
      start + secret.length > cut && (rest.startsWith(secret) || secret.startsWith(rest));
    if (longestFirst.some(crossesCut)) cut = start;
  }
  return cut;
}
