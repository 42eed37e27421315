import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Evidence } from '@/domain/evidence';
import type { Receipt } from '@/domain/receipt';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { Section } from '../kit/section';
import { useAction } from '../kit/use-action';
import { contradictions } from './claims';
import { EvidenceRow } from './evidence-row';

const FIRST_SHOWN = 10;
const SHOWN_PER_TAP = 40;

export function EvidenceSection({ receipt }: { receipt: Receipt }) {
  const t = useTranslations('evidence');
  const { task_id: taskId, evidence: newest, evidence_total: total } = receipt;
  const [count, setCount] = useState(FIRST_SHOWN);
  // Evidence is only ever added, so what was fetched stays true.
  const [fetched, setFetched] = useState<Evidence[]>([]);
  const known = [...new Map([...newest, ...fetched].map((entry) => [entry.id, entry])).values()];
  const contradicted = new Set(contradictions(known).map(({ claim }) => claim.id));
  const showMore = useAction(async () => {
    if (known.length < Math.min(count + SHOWN_PER_TAP, total)) {
      setFetched([...known, ...(await api.proof.receipt.query({ taskId, offset: known.length })).evidence]);
    }
    setCount(count + SHOWN_PER_TAP);
  });
  return (
    <Section title={t('title')} aside={total > 1 && t('order')}>
      {total === 0 && <p className="text-muted">{t('empty')}</p>}
      <ol>
        {known.slice(0, count).map((entry) => (
          <EvidenceRow key={entry.id} taskId={taskId} entry={entry} isContradicted={contradicted.has(entry.id)} />
        ))}
      </ol>
      {count < total && (
        <Button variant="ghost" busy={showMore.busy} onClick={() => showMore.run()} className="mt-2 w-full">
          {t('more')}
        </Button>
      )}
    </Section>
  );
}
