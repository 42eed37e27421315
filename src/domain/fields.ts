import { z } from 'zod';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';

/** Text from a person. The database cannot hold NUL or half a surrogate pair. */
export const text = (most: number) =>
  z
    .string()
    .max(most, because(phrase`is longer than the limit of ${most.toLocaleString('en')} characters`))
    .refine((value) => !value.includes('\0'), because(phrase`contains a NUL character; remove it`))
    .transform((value) => value.toWellFormed());

export const requiredText = (most: number) =>
  text(most).pipe(z.string().trim().min(1, because(phrase`must not be empty`)));

export const identifier = z
  .string()
  .regex(/^[\w.-]{1,100}$/, because(phrase`must be 1 to 100 letters, digits and ._-`));

export const innerPath = text(4096).refine(
  (path) => !path.startsWith('/') && !path.split('/').some((part) => part === '..' || part.toLowerCase() === '.git'),
  because(phrase`must stay inside the workspace`),
);

export const argv = z
  .array(text(32_000))
  .max(100)
  .refine((words) => Boolean(words[0]), because(phrase`must begin with a program`));

export const requestKey = identifier.optional();

export const pageOffset = z.int32().min(0).default(0);

export const pageSize = (usual: number) => z.number().int().min(1).max(limits.largestPage).default(usual);
