import clsx from 'clsx';
import { Pencil } from 'lucide-react';
import { type ReactNode, Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { UsageReport } from '@/domain/usage';
import { IconButton } from '../kit/button';
import { Loading } from '../kit/feedback';
import { Link } from '../kit/link';
import { onDemand } from '../kit/on-demand';
import { PageRange } from '../kit/page-range';
import { Segments } from '../kit/segments';
import { useHasRole } from '../shell/me';
import { Bars } from './bars';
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

function Card({
  title,
  aside,
  className,
  children,
}: {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  return (
    <section
      aria-label={title}
      className={clsx('min-w-0 rounded-xl border bg-raised px-4 pt-2.5 pb-4 shadow-card', className)}
    >
      <header className="mb-2 flex min-h-8 items-center justify-between gap-3">
        <h2 className="font-semibold">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
