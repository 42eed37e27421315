import { Ellipsis, GitBranch, Pencil, RefreshCw, Unlink } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { WorkflowSource } from '@/domain/workflow-sync';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Menu } from '../kit/menu';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { SyncDialog } from './sync-dialog';
import { SyncReportView } from './sync-report';

export function SyncSection() {
  const t = useTranslations('workflowSync');
  const source = useRuntime((state) => state.project.workflowSource);
  const isOwner = useHasRole('owner');
  const [isEditing, setIsEditing] = useState(false);
  return (
    <section aria-label={t('title')}>
      <h2 className="font-semibold text-base">{t('title')}</h2>
      <p className="mt-1 mb-3 text-muted">{t('hint')}</p>
      <div className="divide-y rounded-xl border bg-raised shadow-card">
        {source ? (
          <Source source={source} onEdit={() => setIsEditing(true)} />
        ) : (
          <div className="flex items-center justify-between gap-4 px-4 py-3">
            <span className="text-muted">{t(isOwner ? 'off' : 'offHint')}</span>
            {isOwner && (
              <Button icon={GitBranch} onClick={() => setIsEditing(true)}>
                {t('setUp')}
              </Button>
            )}
          </div>
        )}
      </div>
      {isEditing && <SyncDialog source={source} onClose={() => setIsEditing(false)} />}
    </section>
  );
}

function Source({ source, onEdit }: { source: WorkflowSource; onEdit(): void }) {
  const t = useTranslations('workflowSync');
  const { repository, branch, folder, report } = source;
  const isMember = useHasRole('member');
  const isOwner = useHasRole('owner');
  const [isStopping, setIsStopping] = useState(false);
  const sync = useAction(() => api.workflowSync.run.mutate());
  const items = [
    { label: t('change'), icon: Pencil, onSelect: onEdit },
    { label: t('stopItem'), icon: Unlink, danger: true, onSelect: () => setIsStopping(true) },
  ];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-1 gap-y-2 py-3 pr-2 pl-4">
        <div className="wrap-anywhere grow basis-56 pr-2">
          <h3 className="font-medium">{folder}</h3>
          <p className="mt-0.5 text-muted text-xs">{t('where', { branch, repository })}</p>
        </div>
        {isMember && (
          <Button icon={RefreshCw} busy={sync.busy} onClick={() => sync.run()} className="last:mr-2 max-md:grow">
            {t('syncNow')}
          </Button>
        )}
        {isOwner && <Menu trigger={<IconButton icon={Ellipsis} label={t('actions')} />} groups={[{ items }]} />}
      </div>
      <div className="flex flex-col gap-2.5 px-4 py-3">
        {report ? <SyncReportView report={report} /> : <p className="text-muted">{t('noReport')}</p>}
      </div>
      {isStopping && (
        <ConfirmDialog
          title={t('stopTitle')}
          description={t('stopHint')}
          submitLabel={t('stop')}
          onConfirm={() => api.workflowSync.remove.mutate()}
          onClose={() => setIsStopping(false)}
        />
      )}
    </>
  );
}
