import { z } from 'zod';
import { checkPlaces } from './check';
import { identifier, innerPath, pageOffset, pageSize, requestKey, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { runsOn } from './runner-input';

/** A workspace is reached through a task. With `sessionId`, that session must be one of the task's. */
export const workspaceAddress = z.object({ taskId: identifier, sessionId: identifier.optional() });
export type WorkspaceAddress = z.infer<typeof workspaceAddress>;

/** `sendsFirstPrompt` also starts a chat that never began because the workspace had failed. */
export const reopenInput = workspaceAddress.extend({ sendsFirstPrompt: z.boolean().optional() });
export type ReopenInput = z.infer<typeof reopenInput>;

export const checkoutAddress = workspaceAddress.extend({ repositoryId: identifier });
export type CheckoutAddress = z.infer<typeof checkoutAddress>;

export const pathInput = checkoutAddress.extend({ path: innerPath });
export type PathInput = z.infer<typeof pathInput>;

const filePath = innerPath.refine((path) => path !== '', because(phrase`must not be empty`));

export const folderInput = pathInput.extend({ offset: pageOffset, limit: pageSize(limits.largestPage) });
export type FolderInput = z.infer<typeof folderInput>;

/** What one turn changed, or what differs from the caller's last look. With neither, everything since the base. */
const changeScope = { snapshotId: identifier.optional(), sinceLook: z.boolean().optional() };

export const changesInput = workspaceAddress.extend({
  ...changeScope,
  limit: z.int().min(1).default(limits.changedFilesPage),
});
export type ChangesInput = z.infer<typeof changesInput>;

export const fileChangeInput = pathInput.extend({
  previousPath: innerPath.nullish(),
  ...changeScope,
  whole: z.boolean().default(false),
  hidesWhitespace: z.boolean().optional(),
  /** Adds the new side's text, from which unchanged lines can be shown. */
  withText: z.boolean().optional(),
});
export type FileChangeInput = z.infer<typeof fileChangeInput>;

/** It comes from a URL. */
export const changedImageInput = pathInput.extend({
  snapshotId: identifier.optional(),
  sinceLook: z.stringbool().optional(),
  side: z.enum(['before', 'after']),
});
export type ChangedImageInput = z.infer<typeof changedImageInput>;

/** `version` is that of the file as the person saw it. Nothing is done to another. */
const seenFile = checkoutAddress.extend({ path: filePath, version: identifier });

export const markViewedInput = seenFile.extend({ previousPath: filePath.nullish(), isViewed: z.boolean() });
export type MarkViewedInput = z.infer<typeof markViewedInput>;

export const saveFileInput = seenFile.extend({ text: text(limits.editedFileBytes) });
export type SaveFileInput = z.infer<typeof saveFileInput>;

export const revertInput = seenFile.extend({
  previousPath: filePath.nullish(),
  hunk: z.object({ oldStart: z.int().min(0), newStart: z.int().min(0) }).optional(),
});
export type RevertInput = z.infer<typeof revertInput>;

export const findFilesInput = workspaceAddress.extend({ query: text(200), limit: pageSize(8) });
export type FindFilesInput = z.infer<typeof findFilesInput>;

export const rewindInput = workspaceAddress.extend({
  snapshotId: identifier,
  to: z.enum(['before', 'after']).default('after'),
  requestKey,
});
export type RewindInput = z.infer<typeof rewindInput>;

/** The message is for pending work; without one, the task's title. */
export const deliveryInput = workspaceAddress.extend({ message: requiredText(10_000).optional() });
export type DeliveryInput = z.infer<typeof deliveryInput>;

const cells = z.int().min(2).max(1000);
/** Without an id, it means the checkout's first terminal. */
export const terminalAddress = checkoutAddress.extend({ terminalId: identifier.optional() });
export type TerminalAddress = z.infer<typeof terminalAddress>;

const terminalName = requiredText(limits.terminalNameCharacters);
export const addTerminalInput = checkoutAddress.extend({ name: terminalName.optional(), requestKey });
export const closeTerminalInput = checkoutAddress.extend({ terminalId: identifier });
export const renameTerminalInput = closeTerminalInput.extend({ name: terminalName });

export const terminalInput = terminalAddress.extend({
  data: z.string().max(limits.promptCharacters).default(''),
  size: z.object({ cols: cells, rows: cells }).optional(),
});

const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,199}$/, because(phrase`must be letters, digits and _, and not start with a digit`))
  .refine(
    (name) => !name.startsWith('TASKPROOF_'),
    because(phrase`names that start with TASKPROOF_ belong to the server`),
  );

const variable = z.object({
  name: variableName,
  value: text(limits.variableCharacters),
  isSecret: z.boolean().default(false),
});

export const repositorySettingsInput = z.object({
  path: text(4096),
  copyPatterns: z.array(requiredText(500)).max(100).optional(),
  protectedPaths: z.array(requiredText(500)).max(100).optional(),
  testPaths: z.array(requiredText(500)).max(100).optional(),
  checksIn: z.enum(checkPlaces).optional(),
  setupCommand: text(10_000).optional(),
  previewCommand: text(10_000)
    .transform((line) => line.trim().replaceAll('\r\n', '\n'))
    .optional(),
  submodules: z.boolean().optional(),
  runsOn: runsOn.optional(),
  /** Variables that neither names stay as they are. */
  setVariables: z.array(variable).max(limits.repositoryVariables).optional(),
  unsetVariables: z.array(variableName).max(limits.repositoryVariables).optional(),
});
export type RepositorySettingsInput = z.infer<typeof repositorySettingsInput>;
