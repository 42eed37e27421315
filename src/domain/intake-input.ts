import { z } from 'zod';
import { identifier, requestKey, requiredText, text } from './fields';
import { OBJECT_ID } from './git-state';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { createTaskInput, taskCommand } from './task-input';

const url = requiredText(2000);

export const previewIssueInput = z.object({ url });

export const searchIssuesInput = z.object({ repositoryId: identifier, search: text(200).default('') });
export type SearchIssuesInput = z.infer<typeof searchIssuesInput>;

/** A pull request's task has no agent, so of all this it takes only the title, the checks and the workflow. */
export const takeIssueInput = createTaskInput
  .pick({
    checks: true,
    fixAttempts: true,
    workflow: true,
    step: true,
    race: true,
    attachmentIds: true,
    planFirst: true,
    settings: true,
    runnerLabel: true,
    requestKey: true,
  })
  .extend({
    url,
    /** By default the issue's. */
    title: requiredText(limits.titleCharacters).optional(),
    instructions: text(limits.noteCharacters).default(''),
    agentId: identifier.optional(),
    /** By default the repository's default branch on the forge. */
    baseBranch: requiredText(250).optional(),
  });
export type TakeIssueInput = z.infer<typeof takeIssueInput>;

/** `commit` is the one that the person has read. If the pull request has another by now, nothing is allowed. */
export const allowCommitInput = taskCommand.extend({
  commit: z.string().regex(OBJECT_ID, because(phrase`must be a full commit id`)),
});
export type AllowCommitInput = z.infer<typeof allowCommitInput>;

export const labelReference = z.object({ repositoryId: identifier });

export const setLabelInput = labelReference.extend({
  /** Null stops it. */
  rule: z
    .object({
      // A forge would read it as two labels.
      label: requiredText(limits.nameCharacters).refine(
        (label) => !label.includes(','),
        because(phrase`must not contain a comma`),
      ),
      agentId: identifier,
      workflow: requiredText(200).optional(),
    })
    .nullable(),
  requestKey,
});
export type SetLabelInput = z.infer<typeof setLabelInput>;
