import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { attentionKinds } from '@/domain/attention';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Badge } from '../kit/badge';
import { QueryFallback } from '../kit/feedback';
import { PageRange } from '../kit/page-range';
import { AttentionRow, attentionLooks } from './attention-row';

const PAGE = 10;

export function AttentionQueue() {
  const t = useTranslations('needsYou');
  const { total, counts, snapshot } = useRuntime(({ project }) => project.attention);
  const [wanted, setWanted] = useState(0);
  // The queue can shrink from under the page.
  const offset = Math.min(wanted, Math.floor((total - 1) / PAGE) * PAGE);
  const page = useQuery({
    queryKey: ['attention', snapshot, offset],
    queryFn: () => api.attention.page.query({ offset, limit: PAGE }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <section aria-label={t('queue')} className="flex flex-col gap-3">
      <header className="flex flex-wrap items-center gap-1.5">
        <h2 className="mr-auto font-semibold text-base max-md:w-full">{t('queue')}</h2>
        {attentionKinds
          .filter((kind) => counts[kind] > 0)
          .map((kind) => (
            <Badge key={kind} {...attentionLooks[kind]}>
              {t(`counts.${kind}`, { count: counts[kind] })}
            </Badge>
          ))}
      </header>
      {page.data ? (
        <div aria-busy={page.isPlaceholderData} className="divide-y rounded-xl border bg-raised shadow-card">
          {page.data.items.map((item) => (
            <AttentionRow key={item.task_id} item={item} />
          ))}
        </div>
      ) : (
        <QueryFallback query={page} />
      )}
      <PageRange offset={offset} size={PAGE} total={total} onTurn={setWanted} />
    </section>
  );
}
