import { z } from 'zod';
import { identifier, requiredText, text } from './fields';
import { mergeMethods } from './pull-request';
import { taskCommand } from './task-input';

/** GitLab takes 255 characters in a title and GitHub 65,536 in a body. A draft's mark and the receipt need room too. */
export const TITLE_CHARACTERS = 240;
export const BODY_CHARACTERS = 30_000;

/** Without a repository, each of the task's. */
export const pullRequestAddress = taskCommand.extend({ repositoryId: identifier.optional() });
export type PullRequestAddress = z.infer<typeof pullRequestAddress>;

export const editPullRequestInput = pullRequestAddress.extend({
  title: requiredText(TITLE_CHARACTERS).optional(),
  body: text(BODY_CHARACTERS).optional(),
  isDraft: z.boolean().optional(),
});
export type EditPullRequestInput = z.infer<typeof editPullRequestInput>;

export const openPullRequestInput = editPullRequestInput.extend({
  /** For the commit of pending work. */
  message: requiredText(10_000).optional(),
});
export type OpenPullRequestInput = z.infer<typeof openPullRequestInput>;

export const mergeWhenReadyInput = pullRequestAddress.extend({
  isOn: z.boolean(),
  /** By default the first that the repository allows. */
  method: z.enum(mergeMethods).optional(),
});
export type MergeWhenReadyInput = z.infer<typeof mergeWhenReadyInput>;
