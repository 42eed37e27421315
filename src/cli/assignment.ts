import { AppError } from '@/domain/error';

/** Splits NAME=VALUE at its first equals sign. */
export function splitAssignment(argument: string): [name: string, value: string] {
  const at = argument.indexOf('=');
  if (at < 1) throw new AppError('validation', `Write "${argument}" as NAME=VALUE.`);
  return [argument.slice(0, at), argument.slice(at + 1)];
}
