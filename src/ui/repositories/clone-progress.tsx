import { useFormatter, useTranslations } from 'use-intl';
import type { CloneProgress } from '@/domain/repository-remote';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';

export function CloneProgressCard({ id, stage, percent }: CloneProgress & { id: string }) {
  const t = useTranslations('addRepository');
  const format = useFormatter();
  const stop = useAction(() => api.repositories.cancelClone.mutate({ cloneId: id }));
  return (
    <div className="flex flex-col gap-2.5 rounded-lg border bg-canvas p-3">
      <p className="flex justify-between gap-2">
        <span role="status" className="font-medium">
          {t(`stages.${stage}`)}
        </span>
        {stage !== 'connecting' && (
          <span className="text-muted tabular-nums">{format.number(percent / 100, { style: 'percent' })}</span>
        )}
      </p>
      <div
        role="progressbar"
        aria-label={t('progress')}
        aria-valuenow={percent}
        className="h-1.5 overflow-hidden rounded-full bg-wash"
      >
        <div className="h-full min-w-2 rounded-full bg-accent-fill" style={{ width: `${percent}%` }} />
      </div>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted text-xs">{t('goesOn')}</p>
        <Button busy={stop.busy} onClick={() => stop.run()}>
          {t('stop')}
        </Button>
      </div>
    </div>
  );
}
