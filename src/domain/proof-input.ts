import { z } from 'zod';
import { type CheckSpec, hasHiddenTests, subjectOf } from './check';
import { argv, identifier, innerPath, pageOffset, pageSize, requestKey, requiredText, text } from './fields';
import { firstLine } from './first-line';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';

const name = requiredText(limits.nameCharacters);
const note = requiredText(limits.noteCharacters);
const filePath = innerPath.pipe(z.string().min(1, because(phrase`must not be empty`)));
const webAddress = text(2000).pipe(
  z.url({ protocol: /^https?$/, error: because(phrase`must be an http or https address`) }),
);

function isPattern(source: string) {
  try {
    return Boolean(new RegExp(source, 'm'));
  } catch {
    return false;
  }
}

const hiddenFile = z.object({
  path: filePath,
  content: z
    .base64()
    .max(
      Math.ceil(limits.hiddenFileBytes / 3) * 4,
      because(phrase`must be at most ${limits.hiddenFileBytes / 1024} kB`),
    )
    .optional(),
});

const common = z.object({
  name: name.optional(),
  timeoutSeconds: z.int().min(1).max(limits.longestCheckSeconds).default(limits.usualCheckSeconds),
});

/** Without a name, a check is called after what it runs. */
export const checkInput = z
  .discriminatedUnion('kind', [
    common.extend({
      kind: z.literal('command'),
      argv,
      junit: filePath.nullable().default(null),
      hidden: z.array(hiddenFile).max(limits.hiddenFiles).optional(),
    }),
    common.extend({
      kind: z.literal('file'),
      path: filePath,
      pattern: requiredText(1000)
        .refine(isPattern, because(phrase`is not a regular expression`))
        .nullable()
        .default(null),
    }),
    common.extend({ kind: z.literal('http'), url: webAddress, contains: requiredText(1000).nullable().default(null) }),
    common.extend({ kind: z.literal('external'), name }),
  ])
  .transform((spec): CheckSpec => ({ ...spec, name: spec.name ?? firstLine(subjectOf({ ...spec, name: '' })) }));

/** A command can be just its argv. These are kept in plans, which agents read. */
export const checksInput = z
  .array(z.union([argv.transform((words) => checkInput.parse({ kind: 'command', argv: words })), checkInput]))
  .max(limits.checks)
  .refine(
    (checks) => !checks.some(hasHiddenTests),
    because(phrase`cannot have hidden tests here. Add that check to the task afterwards`),
  )
  .default([]);

const onTask = z.object({ taskId: identifier, requestKey });

/** With `replaces`, an edit. */
const savedCheck = { check: checkInput, replaces: identifier.optional() };

export const saveTaskCheckInput = onTask.extend(savedCheck);
export type SaveTaskCheckInput = z.infer<typeof saveTaskCheckInput>;

export const saveRepositoryCheckInput = z.object({ repositoryId: identifier, requestKey, ...savedCheck });
export type SaveRepositoryCheckInput = z.infer<typeof saveRepositoryCheckInput>;

export const removeCheckInput = z.object({ checkId: identifier, requestKey });
export type RemoveCheckInput = z.infer<typeof removeCheckInput>;

export const resolveFindingInput = onTask.extend({ findingId: identifier, note: note.optional() });
export type ResolveFindingInput = z.infer<typeof resolveFindingInput>;

export const receiptInput = z.object({ taskId: identifier, offset: pageOffset, limit: pageSize(100) });
export type ReceiptInput = z.infer<typeof receiptInput>;

export const evidenceReference = z.object({ taskId: identifier, evidenceId: identifier });

export const attentionInput = z.object({
  limit: z.int().min(1).max(limits.largestAttentionPage).default(5),
  offset: pageOffset,
});
export type AttentionInput = z.infer<typeof attentionInput>;

export const externalEvidenceInput = z.object({
  commit: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{7,64}$/, because(phrase`must be a commit’s id`)),
  name,
  status: z.enum(['passed', 'failed', 'error']),
  summary: text(limits.noteCharacters).default(''),
  url: webAddress.optional(),
  /** Without it, every task whose work the commit is. */
  task: identifier.optional(),
  requestKey,
});
export type ExternalEvidenceInput = z.infer<typeof externalEvidenceInput>;
