import { Pencil } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { UsageGroup, UsageReport } from '@/domain/usage';
import { IconButton } from '../kit/button';
import { Loading } from '../kit/feedback';
import { Link } from '../kit/link';
import { onDemand } from '../kit/on-demand';
import { PageRange } from '../kit/page-range';
import { Segments } from '../kit/segments';
import { useHasRole } from '../shell/me';
import { Bars } from './bars';
import { Card } from './card';
import { PriceDialog } from './price-dialog';
import { Totals } from './totals';
import type { Measure } from './use-figures';

const DayChart = onDemand(() => import('./day-chart'));

export const TASKS_PER_PAGE = 10;

interface ReportProps {
  report: UsageReport;
  from: string | undefined;
  offset: number;
  onPage(offset: number): void;
}

const labelOr = (none: string) => (group: UsageGroup) => group.label || <span className="text-muted">{none}</span>;

export function Report({ report, from, offset, onPage }: ReportProps) {
  const t = useTranslations('usage');
  const [measure, setMeasure] = useState<Measure>('tokens');
  const [pricedModel, setPricedModel] = useState<string | null>(null);
  const isOwner = useHasRole('owner');

  const options = (['tokens', 'cost'] as const).map((name) => ({ value: name, label: t(name) }));
  const measures = <Segments<Measure> label={t('measure')} options={options} value={measure} onChange={setMeasure} />;
  const pager = <PageRange offset={offset} size={TASKS_PER_PAGE} total={report.tasks} onTurn={onPage} />;

  return (
    <>
      <Totals report={report} />
      <Card title={t('byDay')} aside={measures}>
        <div className="flex h-64 flex-col">
          <Suspense fallback={<Loading />}>
            <DayChart days={report.byDay} from={from} measure={measure} />
          </Suspense>
        </div>
      </Card>
      <div className="grid gap-4 lg:grid-cols-2">
        <Card title={t('byModel')}>
          <Bars
            groups={report.byModel}
            measure={measure}
            action={({ key: model }) =>
              isOwner && (
                <IconButton
                  icon={Pencil}
                  label={t('setPrice', { model })}
                  onClick={() => setPricedModel(model)}
                  className="-mr-2"
                />
              )
            }
          />
        </Card>
        <Card title={t('byAgent')}>
          <Bars groups={report.byAgent} measure={measure} />
        </Card>
        <Card title={t('byPerson')}>
          <Bars groups={report.byPerson} measure={measure} label={labelOr(t('noPerson'))} />
          <p className="mt-3 text-muted text-xs">{t('byPersonNote')}</p>
        </Card>
        <Card title={t('byRepository')}>
          <Bars groups={report.byRepository} measure={measure} label={labelOr(t('noRepository'))} />
          <p className="mt-3 text-muted text-xs">{t('byRepositoryNote')}</p>
        </Card>
        <Card title={t('byTask')} aside={pager} className="lg:col-span-2">
          <Bars
            groups={report.byTask}
            measure={measure}
            label={({ key, label }) =>
              key ? (
                <Link href={`/tasks/${key}`} className="after:absolute after:inset-0 hover:underline">
                  {label}
                </Link>
              ) : (
                <span className="text-muted">{t('noTask')}</span>
              )
            }
          />
        </Card>
      </div>
      <p className="text-muted text-xs">{t('pricesDated', { date: report.pricesDated })}</p>
      {pricedModel !== null && <PriceDialog model={pricedModel} onClose={() => setPricedModel(null)} />}
    </>
  );
}
