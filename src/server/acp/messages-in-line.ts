import type { AnyMessage } from '@agentclientprotocol/sdk';

/** Each false start can take a pass over the line. This many characters may be spent on those, besides a few passes. */
const SPARE_CHARACTERS = 1_000_000;
const SPARE_PASSES = 4;

/**
 * The JSON-RPC messages in one line of an agent's output. Wrappers, shell profiles and libraries print there too, and
 * not always a newline, so a message can stand anywhere in the line.
 */
export function messagesInLine(line: string): AnyMessage[] {
  const whole = parseJson(line);
  if (whole !== undefined) return isMessage(whole) ? [whole] : [];

  const messages: AnyMessage[] = [];
  const objectStart = /\{\s*"/g;
  let allowance = SPARE_CHARACTERS + SPARE_PASSES * line.length;
  for (let start = objectStart.exec(line); start && allowance > 0; start = objectStart.exec(line)) {
    const end = endOfObject(line, start.index);
    const value = parseJson(line.slice(start.index, end));
    if (isMessage(value)) messages.push(value);
    // A message that other JSON only quotes, as a log entry does, is skipped with it.
    if (value !== undefined) objectStart.lastIndex = end;
    else {
      allowance -= end - start.index;
      objectStart.lastIndex = start.index + 1;
    }
  }
  return messages;
}

/** A log entry with an `id` must not be taken for the reply to our request with that id. */
function isMessage(value: unknown): value is AnyMessage {
  if (typeof value !== 'object' || value === null) return false;
  if ('jsonrpc' in value) return 'method' in value || 'id' in value;
  return 'method' in value && typeof value.method === 'string' && value.method.startsWith('session/');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The position after the brace that closes the one at `start`, or else the end of the line. */
function endOfObject(line: string, start: number) {
  let depth = 0;
  let isInString = false;
  for (let index = start; index < line.length; index++) {
    const character = line[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return line.length;
}
