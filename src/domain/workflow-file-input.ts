import { z } from 'zod';
import { requestKey, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { repositoryPath } from './task-input';
import { KANDEV_DATABASE } from './workflow-file';
import { SYNC_FOLDER } from './workflow-sync';

export const importFileInput = z.object({
  text: z.string(),
  /** A workflow whose name exists replaces that one, and is not skipped. */
  replace: z.boolean().default(false),
  requestKey,
});

export const importKandevInput = z.object({
  /** On the server. */
  path: requiredText(4096).default(KANDEV_DATABASE),
  /** Hidden workflows and built-in templates too. */
  all: z.boolean().default(false),
  requestKey,
});

export type ImportInput = z.infer<typeof importFileInput> | z.infer<typeof importKandevInput>;

/** By id or by name. */
export const exportInput = z.object({ workflow: requiredText(limits.nameCharacters) });

const folder = text(1024)
  .transform((path) => path.trim().split(/[/\\]/))
  .refine((parts) => !parts.includes('..'), because(phrase`must be inside the repository`))
  .transform((parts) => parts.filter((part) => part && part !== '.').join('/') || '.');

export const setSourceInput = z.object({
  repository: repositoryPath,
  /** Omitted, the one that is checked out now. */
  branch: requiredText(250).optional(),
  folder: folder.default(SYNC_FOLDER),
});
export type SetSourceInput = z.infer<typeof setSourceInput>;
