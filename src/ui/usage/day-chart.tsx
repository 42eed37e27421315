import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { useFormatter, useTranslations } from 'use-intl';
import { tokenKinds, type UsageGroup } from '@/domain/usage';
import { type Measure, useFigures } from './use-figures';

const DAY_MS = 86_400_000;
const LONGEST_FILLED_DAYS = 1000;

const colours = {
  input: 'var(--color-accent-fill)',
  cacheWrite: 'light-dark(#e0a03a, #d9a24e)',
  cacheRead: 'light-dark(#b9baf2, #3c3e7d)',
  output: 'light-dark(#2a9d6b, #57cc8a)',
  cost: 'var(--color-accent-fill)',
};
const tick = { fill: 'var(--color-muted)', fontSize: 11 };

/** With the days without usage, so that the axis is time. */
function everyDay(days: UsageGroup[], from: string | undefined) {
  const used = days.map(({ key }) => key);
  const first = Date.parse(from ?? used[0] ?? '');
  const length = Math.floor((Date.now() - new Date().getTimezoneOffset() * 60_000 - first) / DAY_MS) + 1;
  if (length > LONGEST_FILLED_DAYS) return used;
  const filled = Array.from({ length }, (_, index) => new Date(first + index * DAY_MS).toISOString().slice(0, 10));
  return [...new Set([...filled, ...used])].sort();
}

export default function DayChart({
  days,
  from,
  measure,
}: {
  days: UsageGroup[];
  from: string | undefined;
  measure: Measure;
}) {
  const t = useTranslations('usage');
  const format = useFormatter();
  const { count, money } = useFigures();
  const byDay = new Map(days.map((day) => [day.key, day]));
  const data = everyDay(days, from).map((day) => ({
    day,
    ...byDay.get(day)?.tokens,
    cost: byDay.get(day)?.cost?.amount,
  }));
  const series =
    measure === 'cost'
      ? [{ key: 'cost' as const, name: t('cost') }]
      : tokenKinds.map((key) => ({ key, name: t(`kinds.${key}`) }));
  const figure = (value: unknown) => (measure === 'cost' ? money : count)(Number(value));
  const dayName = (day: unknown) =>
    format.dateTime(new Date(`${day}`), { month: 'short', day: 'numeric', timeZone: 'UTC' });
  const dayAndBasis = (day: unknown) => {
    const basis = measure === 'cost' && byDay.get(`${day}`)?.costBasis;
    return basis ? `${dayName(day)}, ${t(`shortBasis.${basis}`)}` : dayName(day);
  };
  return (
    <>
      <div className="min-h-0 flex-1">
        <ResponsiveContainer>
          <BarChart data={data} margin={{ top: 8, right: 4 }} title={t('byDay')}>
            <CartesianGrid vertical={false} stroke="var(--color-line)" />
            <XAxis
              dataKey="day"
              tickFormatter={dayName}
              tick={tick}
              tickLine={false}
              axisLine={false}
              minTickGap={28}
            />
            <YAxis tickFormatter={figure} tick={tick} tickLine={false} axisLine={false} width="auto" />
            <Tooltip
              formatter={figure}
              labelFormatter={dayAndBasis}
              cursor={{ fill: 'var(--color-wash)' }}
              itemStyle={{ color: 'var(--color-muted)', padding: 0 }}
              contentStyle={{ background: 'var(--color-raised)', borderColor: 'var(--color-edge)', borderRadius: 8 }}
            />
            {series.map(({ key, name }) => (
              <Bar
                key={key}
                dataKey={key}
                name={name}
                stackId="day"
                fill={colours[key]}
                maxBarSize={36}
                isAnimationActive={false}
              />
            ))}
          </BarChart>
        </ResponsiveContainer>
      </div>
      <ul className="flex flex-wrap justify-center gap-x-3 text-muted text-xs">
        {series.map(({ key, name }) => (
          <li key={key} className="flex items-center gap-1.5">
            <span className="size-2 rounded-xs" style={{ background: colours[key] }} /> {name}
          </li>
        ))}
      </ul>
    </>
  );
}
