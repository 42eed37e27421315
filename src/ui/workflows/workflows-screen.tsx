'use client';

import { Database, FileUp, Plus, Upload } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { Menu } from '../kit/menu';
import { ScreenHeader } from '../kit/screen-header';
import { useHasRole } from '../shell/me';
import { ImportFileDialog } from './import-file-dialog';
import { ImportKandevDialog } from './import-kandev-dialog';
import { NewWorkflowDialog } from './new-workflow-dialog';
import { SyncSection } from './sync-section';
import { WorkflowRow } from './workflow-row';

export function WorkflowsScreen() {
  const t = useTranslations();
  const workflows = useRuntime((state) => state.project.workflows);
  const isMember = useHasRole('member');
  const isOwner = useHasRole('owner');
  const [dialog, setDialog] = useState<'new' | 'file' | 'kandev' | null>(null);
  const close = () => setDialog(null);
  const fromFile = { label: t('workflowFiles.fromFile'), icon: FileUp, onSelect: () => setDialog('file') };
  const fromKandev = { label: t('workflowFiles.fromKandev'), icon: Database, onSelect: () => setDialog('kandev') };
  return (
    <>
      <ScreenHeader title={t('workflows.title')}>
        {isMember && (
          <>
            <Menu
              trigger={<Button icon={Upload}>{t('workflowFiles.import')}</Button>}
              groups={[{ items: isOwner ? [fromFile, fromKandev] : [fromFile] }]}
            />
            <Button variant="primary" icon={Plus} onClick={() => setDialog('new')}>
              {t('workflows.new')}
            </Button>
          </>
        )}
      </ScreenHeader>
      <div className="flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 p-4 md:p-8">
          <div>
            <p className="mb-3 text-muted">{t('workflows.hint')}</p>
            <ul aria-label={t('workflows.title')} className="divide-y rounded-xl border bg-raised shadow-card">
              {workflows.map((workflow) => (
                <WorkflowRow key={workflow.id} workflow={workflow} />
              ))}
            </ul>
          </div>
          <SyncSection />
        </div>
      </div>
      {dialog === 'new' && <NewWorkflowDialog onClose={close} />}
      {dialog === 'file' && <ImportFileDialog onClose={close} />}
      {dialog === 'kandev' && <ImportKandevDialog onClose={close} />}
    </>
  );
}
