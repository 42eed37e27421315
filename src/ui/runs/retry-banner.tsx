import clsx from 'clsx';
import { RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { canBeRetried, type Run } from '@/domain/run';
import type { RetryRunInput } from '@/domain/run-input';
import { api } from '@/store/api';
import { Banner } from '../kit/banner';
import { Button, buttonClass } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Link } from '../kit/link';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';
import { runHref } from './links';

const look = { icon: RotateCcw, tone: 'neutral' } as const;

/** Offers to retry a run that went wrong, and afterwards leads to its retry. */
export function RetryBanner({ run }: { run: Run }) {
  const t = useTranslations('runRetry');
  const mayAct = useHasRole('member');
  const [from, setFrom] = useState<RetryRunInput['from'] | null>(null);
  if (run.retryId) {
    return (
      <Banner look={look} title={t('retriedTitle')} hint={t('retriedHint')}>
        <Link href={runHref(run.taskId, run.retryId)} className={clsx(buttonClass('secondary'), 'px-3')}>
          {t('show')}
        </Link>
      </Banner>
    );
  }
  if (!mayAct || !canBeRetried(run)) return null;

  const isOneOff = run.workTaskId === run.taskId;
  const partLabel = t(run.status === 'succeeded' ? 'fromWarning' : 'fromFailed');
  const description = [
    from === 'failed' ? t('partHint') : t(isOneOff ? 'wholeInPlaceHint' : 'wholeHint'),
    run.needsReconciling && t('effectsHint'),
  ];
  return (
    <Banner look={look} title={t('title')} hint={t('hint')}>
      <Button variant="primary" onClick={() => setFrom('failed')}>
        {partLabel}
      </Button>
      <Button onClick={() => setFrom('start')}>{t('whole')}</Button>
      {from && (
        <ConfirmDialog
          danger={false}
          title={from === 'failed' ? partLabel : t('whole')}
          description={description.filter(Boolean).join(' ')}
          submitLabel={t('submit')}
          onConfirm={() => api.runs.retry.mutate({ id: run.id, from }).then(() => toast.success(t('started')))}
          onClose={() => setFrom(null)}
        />
      )}
    </Banner>
  );
}
