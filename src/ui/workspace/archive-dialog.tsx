import { useTranslations } from 'use-intl';
import type { WorkspaceNote } from '@/domain/workspace';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { NotedPaths } from './workspace-notes';

interface ArchiveDialogProps {
  losses: WorkspaceNote[];
  onConfirm(): Promise<unknown>;
  onClose(): void;
}

/** Names the ignored files that archiving would delete. */
export default function ArchiveDialog({ losses, onConfirm, onClose }: ArchiveDialogProps) {
  const t = useTranslations('workspaceNotes.archive');
  return (
    <ConfirmDialog
      title={t('title')}
      description={t('hint')}
      submitLabel={t('submit')}
      onConfirm={onConfirm}
      onClose={onClose}
    >
      {losses.map((note) => (
        <div key={`${note.repository} ${note.paths[0]}`}>
          <p className="wrap-anywhere mb-1 font-medium">{note.repository}</p>
          <NotedPaths note={note} />
        </div>
      ))}
    </ConfirmDialog>
  );
}
