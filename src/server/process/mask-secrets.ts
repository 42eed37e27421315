import { Readable } from 'node:stream';

const MASK = '***';

/** A program's output with every secret in it replaced, even one that arrives in pieces. */
export function maskSecrets(output: Readable, secrets: string[]) {
  // Line by line, since a program may indent the lines of a key, or end them otherwise.
  const hidden = secrets
    .flatMap((secret) => secret.split('\n').map((line) => line.trim()))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  return hidden.length > 0 ? Readable.from(masked(output.setEncoding('utf8'), hidden)) : output;
}

async function* masked(pieces: AsyncIterable<string>, longestFirst: string[]) {
  const mask = (text: string) => longestFirst.reduce((result, secret) => result.replaceAll(secret, MASK), text);
  let held = '';
  for await (const piece of pieces) {
    held += piece;
    const cut = safeCut(held, longestFirst);
    if (cut > 0) yield mask(held.slice(0, cut));
    held = held.slice(cut);
  }
  if (held) yield mask(held);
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
