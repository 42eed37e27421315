import { noteText } from '@/domain/workspace';

export const workspaceNotes = {
  workspaceNotes: {
    note: noteText,
    morePaths: 'and {count, number} more',
    archive: {
      title: 'Delete these ignored files?',
      hint: 'An archive cannot keep ignored files that are large or inside a submodule. Everything else is saved.',
      submit: 'Delete and archive',
    },
  },
  rewind: {
    after: { action: 'Restore to here', title: 'Restore the files to here?' },
    before: { action: 'Restore to before', title: 'Restore the files to before this turn?' },
    hint: 'The files as they are now are kept as a snapshot first, so you can come back. The chat stays as it is. So do commits, unless a merge or rebase lies in between: then the branch goes back too.',
    submit: 'Restore files',
    done: 'Files restored',
  },
};
