import { useTranslations } from 'use-intl';
import type { RunNode } from '@/domain/run';
import { FoldedText } from '../kit/folded-text';

/** Why a node failed, waits or is in doubt. It is never folded away. */
export function NodeProblems({ node: { status, failure, warnings, turns } }: { node: RunNode }) {
  const t = useTranslations('node');
  const cause = failure ?? (status === 'interrupted' ? turns.at(-1)?.error : null);
  const isWaiting = status === 'waiting_input';
  if (!cause && !isWaiting && warnings.length === 0) return null;
  return (
    <div className="-mt-1 flex flex-col gap-1 pr-4 pb-3 pl-8">
      {cause && <FoldedText text={cause} maxLines={6} />}
      {isWaiting && <p className="text-muted text-xs">{t('waitingHint')}</p>}
      {warnings.map((warning) => (
        <p key={warning.kind} className="wrap-anywhere text-warn">
          {warning.kind === 'refused'
            ? t('warning.refused', { requests: warning.requests.join('; ') })
            : t('warning.question')}
        </p>
      ))}
    </div>
  );
}
