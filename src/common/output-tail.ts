import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { storableText } from '@/domain/storable';

const KEPT_CHARACTERS = 1500;

/** Drains a pipe, and keeps its last words for an error message. */
export function keepTail(output: Readable) {
  let tail = '';
  output.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-KEPT_CHARACTERS);
  });
  return () => storableText(stripVTControlCharacters(tail)).trim();
}
