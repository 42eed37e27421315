import { InvalidArgumentError } from 'commander';

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It is not JSON.');
  }
}

export function number(text: string) {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It is not a number.');
  return Number(text);
}

/** For an option that can be given several times. */
export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function count(value: string) {
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function origin(value: string) {
  const url = /^https?:/i.test(value) && URL.canParse(value) ? new URL(value) : null;
  if (url?.pathname === '/') return url;
  throw new InvalidArgumentError('Give an address without a path, such as https://tasks.example.com.');
}
