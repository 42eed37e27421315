import { z } from 'zod';
import { identifier, requestKey, requiredText, text } from './fields';

const MOST_CHARACTERS = 4096;

export const repositoryInput = z.object({ repositoryId: identifier });
export const removeRepositoryInput = repositoryInput.extend({ requestKey });
export type RemoveRepositoryInput = z.infer<typeof removeRepositoryInput>;

export const addFolderInput = z.object({ path: requiredText(MOST_CHARACTERS) });
export const browseInput = z.object({ path: text(MOST_CHARACTERS).default('') });

export const cloneInput = z.object({ url: requiredText(MOST_CHARACTERS) });
export const cloneReference = z.object({ cloneId: identifier });
/** `after` is the revision that the caller has. The answer waits for a later one. */
export const followCloneInput = cloneReference.extend({ after: z.int32().default(-1) });

export const forgeSearchInput = z.object({ forgeId: identifier, search: text(200).default('') });
export type ForgeSearchInput = z.infer<typeof forgeSearchInput>;
