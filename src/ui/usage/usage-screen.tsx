'use client';

import clsx from 'clsx';
import { Download } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { inProject } from '@/store/open-project';
import { buttonClass } from '../kit/button';
import { ScreenHeader } from '../kit/screen-header';
import { Segments } from '../kit/segments';
import { Select } from '../kit/select';
import { ScoreboardView } from './scoreboard/scoreboard-view';
import { SpendingView } from './spending-view';

const views = ['spending', 'scoreboard'] as const;
type View = (typeof views)[number];

const csvPaths: Record<View, string> = { spending: '/v1/usage.csv', scoreboard: '/v1/scoreboard.csv' };

const periods = { week: 7, month: 30, quarter: 90, all: null };
type Period = keyof typeof periods;

function firstDayOf(period: Period) {
  const days = periods[period];
  if (!days) return undefined;
  const today = new Date();
  return new Date(Date.UTC(today.getFullYear(), today.getMonth(), today.getDate() - days + 1))
    .toISOString()
    .slice(0, 10);
}

export function UsageScreen() {
  const t = useTranslations('usage');
  const [view, setView] = useState<View>('spending');
  const [{ period, offset }, setPage] = useState({ period: 'month' as Period, offset: 0 });
  const from = firstDayOf(period);
  const viewOptions = views.map((value) => ({ value, label: t(`views.${value}`) }));

  return (
    <>
      <ScreenHeader title={t('title')}>
        <Select
          quiet
          aria-label={t('period')}
          value={period}
          onChange={(event) => setPage({ period: event.target.value as Period, offset: 0 })}
        >
          {(Object.keys(periods) as Period[]).map((name) => (
            <option key={name} value={name}>
              {t(`periods.${name}`)}
            </option>
          ))}
        </Select>
        <a
          download
          href={inProject(`${csvPaths[view]}${from ? `?from=${from}` : ''}`)}
          className={clsx(buttonClass('secondary'), 'px-3')}
        >
          <Download /> <span className="max-md:sr-only">{t('export')}</span>
        </a>
      </ScreenHeader>
      <div className="flex flex-1 flex-col overflow-y-auto">
        <div className="mx-auto flex w-full max-w-6xl flex-1 flex-col gap-4 p-4 md:p-6">
          <div className="flex">
            <Segments<View> label={t('view')} options={viewOptions} value={view} onChange={setView} />
          </div>
          {view === 'spending' ? (
            <SpendingView from={from} offset={offset} onPage={(next) => setPage({ period, offset: next })} />
          ) : (
            <ScoreboardView from={from} />
          )}
        </div>
      </div>
    </>
  );
}
