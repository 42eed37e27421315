import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { WorkflowDraft } from '@/domain/workflow';
import type { Clash, Side } from '@/domain/workflow-merge';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Warning } from './notices';
import { useClashText } from './use-clash-text';

interface ConflictNoticeProps {
  clashes: Clash[];
  versions: Record<Side, WorkflowDraft>;
  onChoose(winner: Side): void;
}

const sides = ['mine', 'theirs'] as const;

/** Shows both versions of all that clashes. The choice changes only the draft, and only where it clashes. */
export function ConflictNotice({ clashes, versions, onChoose }: ConflictNoticeProps) {
  const t = useTranslations('editorConflict');
  const [isAsking, setIsAsking] = useState(false);
  const { labelOf, valueIn } = useClashText();
  return (
    <Warning text={t('notice')}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <ul tabIndex={0} aria-label={t('list')} className="flex max-h-[30dvh] w-full flex-col gap-2 overflow-y-auto">
        {clashes.map((clash) => (
          <li key={JSON.stringify(clash)} className="wrap-anywhere">
            <p className="font-medium">{labelOf(clash, versions)}</p>
            <dl className="mt-1 grid gap-2 md:grid-cols-2">
              {sides.map((side) => (
                <div key={side} className="rounded-md bg-surface px-2 py-1">
                  <dt className="text-muted text-xs">{t(side)}</dt>
                  <dd className="whitespace-pre-wrap">{valueIn(versions[side], clash) || t('nothing')}</dd>
                </div>
              ))}
            </dl>
          </li>
        ))}
      </ul>
      <Button onClick={() => setIsAsking(true)}>{t('loadTheirs')}</Button>
      <Button onClick={() => onChoose('mine')}>{t('keepMine')}</Button>
      {isAsking && (
        <ConfirmDialog
          title={t('loadTitle')}
          description={t('loadHint', { count: clashes.length })}
          submitLabel={t('loadTheirs')}
          onConfirm={async () => onChoose('theirs')}
          onClose={() => setIsAsking(false)}
        />
      )}
    </Warning>
  );
}
