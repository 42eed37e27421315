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
