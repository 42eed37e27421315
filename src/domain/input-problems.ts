// What a schema's refusal says: in English with each field's path, and as a phrase for each field.
import type { z } from 'zod';
import { AppError, type FieldProblem } from './error';
import { inEnglish, type Phrase, phrase } from './phrase';

type Issue = z.core.$ZodIssue;

/** zod takes only text as a rule's message, so the phrase is found again by that text. */
const phrasesByMessage = new Map<string, Phrase>();

/** The message of a schema's rule. Call it where the schema is defined; while parsing, use `issueOf`. */
export function because(problem: Phrase) {
  const message = inEnglish(problem);
  phrasesByMessage.set(message, problem);
  return message;
}

export const issueOf = (problem: Phrase) =>
  ({ code: 'custom', message: inEnglish(problem), params: { problem } }) as const;

function tooSmall({ origin, minimum, inclusive }: z.core.$ZodIssueTooSmall) {
  const least = Number(minimum);
  if (origin === 'string' || origin === 'array') {
    if (least === 1) return phrase`must not be empty`;
    return origin === 'string'
      ? phrase`must have at least ${least} characters`
      : phrase`must have at least ${least} entries`;
  }
  return inclusive ? phrase`must be at least ${least}` : phrase`must be more than ${least}`;
}

function tooBig({ origin, maximum, inclusive }: z.core.$ZodIssueTooBig) {
  const most = Number(maximum);
  if (origin === 'string') return phrase`is longer than the limit of ${most} characters`;
  if (origin === 'array') return phrase`must have at most ${most} entries`;
  return inclusive ? phrase`must be at most ${most}` : phrase`must be less than ${most}`;
}

function wrongType({ expected }: z.core.$ZodIssueInvalidType) {
  if (expected === 'number') return phrase`must be a number`;
  return expected === 'int' ? phrase`must be a whole number` : phrase`is missing, or is not of the right kind`;
}

function problemOf(issue: Issue): Phrase {
  const own = phrasesByMessage.get(issue.message) ?? (issue.code === 'custom' && issue.params?.problem);
  if (own) return own;
  switch (issue.code) {
    case 'too_small':
      return tooSmall(issue);
    case 'too_big':
      return tooBig(issue);
    case 'invalid_type':
      return wrongType(issue);
    case 'invalid_value':
      return phrase`must be one of: ${issue.values.join(', ')}`;
    case 'invalid_key':
      return issue.issues[0] ? problemOf(issue.issues[0]) : phrase`is not valid`;
    default:
      return phrase`is not valid`;
  }
}

export function invalidInput({ issues }: z.ZodError) {
  const message = issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; ');
  const fields = issues.map((issue): FieldProblem => ({ field: issue.path.join('.'), ...problemOf(issue) }));
  return new AppError('validation', message, { fields });
}
