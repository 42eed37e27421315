import { useTranslations } from 'use-intl';
import { FEWEST_FOR_SHARE } from '@/domain/scoreboard';
import { Card } from '../card';

const terms = ['done', 'firstTry', 'contradicted', 'cost', 'tasks', 'range'] as const;

export function Method() {
  const t = useTranslations('scoreboard');
  return (
    <Card title={t('method')}>
      <dl className="grid gap-x-8 gap-y-3 text-xs md:grid-cols-2 lg:grid-cols-3">
        {terms.map((term) => (
          <div key={term}>
            <dt className="font-medium">{t(`terms.${term}`)}</dt>
            <dd className="mt-0.5 text-muted">{t(`meanings.${term}`, { fewest: FEWEST_FOR_SHARE })}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
