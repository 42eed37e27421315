import { describeCopiedFiles } from './copied-files';
import { copySavedFolder, resetFolder, saveFolder } from './saved-folders';
import { ignoreInodes, overlayFiles, switchFiles } from './switch-files';
import { listUsed, markUnread } from './used-files';

export const cleanOperations = {
  copySavedFolder,
  describeCopiedFiles,
  ignoreInodes,
  listUsed,
  markUnread,
  overlayFiles,
  resetFolder,
  saveFolder,
  switchFiles,
};
