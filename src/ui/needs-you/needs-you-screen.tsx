'use client';

import clsx from 'clsx';
import { CheckCheck } from 'lucide-react';
import { useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { inboxGroups, inboxScopes, needGroups } from '@/domain/inbox';
import { limits } from '@/domain/limits';
import { Button, buttonClass } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { PageRange } from '../kit/page-range';
import { ScreenHeader } from '../kit/screen-header';
import { Segments } from '../kit/segments';
import { useRowKeys } from '../kit/use-row-keys';
import { AskedHosts } from '../sandbox/asked-hosts';
import { rememberListAddress } from '../task-list/list-address';
import { InboxRow } from './inbox-row';
import { InboxSection } from './inbox-section';
import { useInbox } from './use-inbox';
import { useHostCounts } from './use-waiting-count';

export function NeedsYouScreen() {
  const t = useTranslations('needsYou');
  const { query, isTeam, scope, chooseScope, turnTo } = useInbox();
  const hosts = useHostCounts();
  const page = query.data;
  useRowKeys();
  useEffect(rememberListAddress, []);

  const options = inboxScopes.map((name) => ({
    value: name,
    label: t(`scope.${name}`),
    count: page && page.counts[name] + hosts[name],
  }));
  const isEmpty = page && page.counts[page.scope] + hosts[page.scope] === 0;
  return (
    <>
      <ScreenHeader title={t('title')}>
        {isTeam && <Segments label={t('scope.label')} options={options} value={scope} onChange={chooseScope} />}
      </ScreenHeader>
      {!page && <QueryFallback query={query} />}
      {isEmpty && (
        <NothingWaits others={page.counts.everyone + hosts.everyone} onShowOthers={() => chooseScope('everyone')} />
      )}
      {page && !isEmpty && (
        <div key={`${page.scope} ${page.offset}`} className="flex-1 overflow-y-auto">
          <div className="mx-auto max-w-5xl pb-6 md:px-4 md:pt-4">
            {hosts[page.scope] > 0 && page.offset === 0 && <AskedHosts />}
            {inboxGroups.map((group) => {
              const items = page.items.filter(({ kind }) => needGroups[kind] === group);
              if (items.length === 0) return null;
              return (
                <InboxSection key={group} title={t(`group.${group}`)} count={page.groupCounts[group]}>
                  {items.map((item) => (
                    <InboxRow key={`${item.taskId} ${item.kind}`} item={item} />
                  ))}
                </InboxSection>
              );
            })}
            <div className="px-4 pt-2">
              <PageRange offset={page.offset} size={limits.inboxPage} total={page.counts[page.scope]} onTurn={turnTo} />
            </div>
          </div>
        </div>
      )}
    </>
  );
}

function NothingWaits({ others, onShowOthers }: { others: number; onShowOthers(): void }) {
  const t = useTranslations('needsYou');
  return (
    <EmptyState icon={CheckCheck} title={t('emptyTitle')} hint={t('emptyHint')}>
      {others > 0 && <Button onClick={onShowOthers}>{t('showOthers', { count: others })}</Button>}
      <Link href="/" className={clsx(buttonClass('secondary'), 'px-3')}>
        {t('toBoard')}
      </Link>
    </EmptyState>
  );
}
