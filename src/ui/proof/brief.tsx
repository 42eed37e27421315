import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Change } from '@/domain/evidence';
import type { Receipt } from '@/domain/receipt';
import { FoldedText } from '../kit/folded-text';
import { UsageFacts } from '../usage/usage-figures';
import { LineCounts } from './line-counts';

const LISTED_PATHS = 4;

/** What was asked, what changed, what it cost and what comes next. */
export function Brief({ receipt: { goal, diff, usage, next_step: next } }: { receipt: Receipt }) {
  const t = useTranslations('receipt');
  return (
    <dl className="grid grid-cols-[4.5rem_1fr] items-baseline gap-x-3 gap-y-1.5 px-1">
      <Fact name={t('goal')}>
        <FoldedText text={goal} maxLines={5} />
      </Fact>
      <Fact name={t('change')}>
        {diff ? <Diff change={diff} /> : <span className="text-muted">{t('noFiles')}</span>}
      </Fact>
      <Fact name={t('cost')}>
        <UsageFacts usage={usage} />
      </Fact>
      {next && (
        <Fact name={t('nextStep')}>
          {next.text} <span className="block text-muted text-xs">{t('owner', { owner: next.owner })}</span>
        </Fact>
      )}
    </dl>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

function Diff({ change }: { change: Change }) {
  const t = useTranslations('receipt');
  const { files } = change;
  const paths = change.paths.slice(0, LISTED_PATHS);
  return (
    <span className="flex flex-wrap items-baseline gap-x-2">
      {t('files', { files })}
      {files > 0 && <LineCounts change={change} />}
      <span className="text-muted text-xs">
        <code>{paths.join(', ')}</code> {files > paths.length && t('moreFiles', { count: files - paths.length })}
      </span>
    </span>
  );
}
