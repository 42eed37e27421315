import { CircleAlert, ClipboardCheck } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Run } from '@/domain/run';
import { api } from '@/store/api';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { FoldedText } from '../kit/folded-text';
import { NoteDialog } from '../kit/note-dialog';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';

/** Asks for a person's note on an interrupted run, and then shows it. */
export function Reconciliation({ run: { id, needsReconciling, reconciliation, nodes } }: { run: Run }) {
  const t = useTranslations('run');
  const mayAct = useHasRole('member');
  const [isNoting, setIsNoting] = useState(false);
  if (reconciliation) {
    return (
      <section className="rounded-xl border px-4 py-3">
        <h3 className="mb-0.5 flex items-center gap-1.5 font-medium text-muted text-xs">
          <ClipboardCheck className="size-3.5" /> {t('reconciledBy', { name: reconciliation.by })} ·{' '}
          <TimeAgo at={reconciliation.at} />
        </h3>
        <FoldedText text={reconciliation.note} maxLines={6} />
      </section>
    );
  }
  if (!needsReconciling) return null;
  const onlyFailed = nodes.every(({ status, failure }) => status !== 'interrupted' || failure !== null);
  return (
    <Banner
      look={{ icon: CircleAlert, tone: 'warn' }}
      title={t(onlyFailed ? 'failedTitle' : 'reconcileTitle')}
      hint={t(onlyFailed ? 'failedHint' : 'reconcileHint')}
    >
      {mayAct && <Button onClick={() => setIsNoting(true)}>{t('reconcile')}</Button>}
      {isNoting && (
        <NoteDialog
          title={t('reconcileDialog')}
          description={t('reconcileDialogHint')}
          label={t('note')}
          submitLabel={t('reconcileAction')}
          onSave={(note) => api.runs.reconcile.mutate({ id, note }).then(() => toast.success(t('reconciled')))}
          onClose={() => setIsNoting(false)}
        />
      )}
    </Banner>
  );
}
