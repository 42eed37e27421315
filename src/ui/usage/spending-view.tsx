import { ChartColumn } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { ImportNotes } from './import-notes';
import { Report, TASKS_PER_PAGE } from './report';
import { useReport } from './use-reports';
import { useImportStatus } from './use-usage';

interface SpendingViewProps {
  from: string | undefined;
  offset: number;
  onPage(offset: number): void;
}

export function SpendingView({ from, offset, onPage }: SpendingViewProps) {
  const t = useTranslations('usage');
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
          <Report report={report} from={from} offset={offset} onPage={onPage} />
        </>
      )}
    </>
  );
}
