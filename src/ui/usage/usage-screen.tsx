'use client';

import clsx from 'clsx';
import { ChartColumn, Download } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { inProject } from '@/store/open-project';
import { Banner } from '../kit/banner';
import { Button, buttonClass } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { ScreenHeader } from '../kit/screen-header';
import { Select } from '../kit/select';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { ImportNotes } from './import-notes';
import { Report, TASKS_PER_PAGE } from './report';
import { useImportStatus, useReport } from './use-usage';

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
  const [{ period, offset }, setView] = useState({ period: 'month' as Period, offset: 0 });
  const from = firstDayOf(period);
  const query = useReport({ from, offset, limit: TASKS_PER_PAGE });
  const status = useImportStatus().data;
  const turnOn = useAction(() => api.usage.import.mutate({}));
  const mayTurnOn = useHasRole('owner') && (status?.isOn === false || turnOn.busy);
  const turnOnButton = mayTurnOn && (
    <Button variant="primary" busy={turnOn.busy} onClick={() => turnOn.run()}>
      {t('turnOn')}
    </Button>
  );
  const report = query.error ? undefined : query.data;

  return (
    <>
      <ScreenHeader title={t('title')}>
        <Select
          quiet
          aria-label={t('period')}
          value={period}
          onChange={(event) => setView({ period: event.target.value as Period, offset: 0 })}
        >
          {(Object.keys(periods) as Period[]).map((name) => (
            <option key={name} value={name}>
              {t(`periods.${name}`)}
            </option>
          ))}
        </Select>
        <a
          download
          href={inProject(`/v1/usage.csv${from ? `?from=${from}` : ''}`)}
          className={clsx(buttonClass('secondary'), 'px-3')}
        >
          <Download /> <span className="max-md:sr-only">{t('export')}</span>
        </a>
      </ScreenHeader>
      <div className="flex flex-1 flex-col overflow-y-auto">
        <div className="mx-auto flex w-full max-w-6xl flex-1 flex-col gap-4 p-4 md:p-6">
          {status && <ImportNotes status={status} />}
          {!report && <QueryFallback query={query} />}
          {report?.basis === 'unknown' && (
            <EmptyState
              icon={ChartColumn}
              title={t(mayTurnOn ? 'offTitle' : 'emptyTitle')}
              hint={t(mayTurnOn ? 'offHint' : 'emptyHint')}
            >
              {turnOnButton}
            </EmptyState>
          )}
          {report && report.basis !== 'unknown' && (
            <>
              {mayTurnOn && (
                <Banner look={{ icon: ChartColumn, tone: 'accent' }} title={t('offTitle')} hint={t('offHint')}>
                  {turnOnButton}
                </Banner>
              )}
              <Report
                report={report}
                from={from}
                offset={offset}
                onPage={(next) => setView({ period, offset: next })}
              />
            </>
          )}
        </div>
      </div>
    </>
  );
}
