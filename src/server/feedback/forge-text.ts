import { stripVTControlCharacters } from 'node:util';

const LINK_CHARACTERS = 2000;

/** Whoever posts a result chooses its link, and a `javascript:` one would run in our page. */
export function webLink(address: string | null) {
  const url = address && address.length <= LINK_CHARACTERS ? URL.parse(address) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

// GitLab's runner follows the time with the number of the stream, and a `+` where a line goes on.
const timestamp = /^\ufeff?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z( [\da-f]{2}[OE][ +]| |$)/;
const sectionMark = /section_(start|end):\d+:\S+\r/g;

/** A job's log as a terminal would leave it, without the time that stands before each line. */
export function plainLog(log: string) {
  return stripVTControlCharacters(log)
    .split('\n')
    .map((line) => line.replace(timestamp, '').replace(sectionMark, ''))
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}
