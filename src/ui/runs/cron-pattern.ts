export type CronPattern =
  | { kind: 'minutes'; count: number }
  | { kind: 'hourly'; minute: number }
  | { kind: 'daily' | 'weekdays'; time: string }
  | { kind: 'weekly'; time: string; weekday: number }
  | { kind: 'monthly'; time: string; day: number };

const within = (field: string, least: number, most: number) =>
  /^\d+$/.test(field) && Number(field) >= least && Number(field) <= most;

/** The everyday shapes of a cron expression, which can be put in words. Null for any other. */
export function cronPattern(expression: string): CronPattern | null {
  const [minute = '', hour = '', day = '', month, weekday = '', ...more] = expression.trim().split(/\s+/);
  if (month !== '*' || more.length > 0) return null;
  const isEveryDay = day === '*' && weekday === '*';
  if (isEveryDay && hour === '*') {
    if (within(minute, 0, 59)) return { kind: 'hourly', minute: Number(minute) };
    const count = minute === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(minute)?.[1]);
    // A step starts again every hour, so only one that divides it is evenly spaced.
    return 60 % count === 0 ? { kind: 'minutes', count } : null;
  }
  if (!within(minute, 0, 59) || !within(hour, 0, 23)) return null;
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (isEveryDay) return { kind: 'daily', time };
  if (day === '*' && weekday === '1-5') return { kind: 'weekdays', time };
  if (day === '*' && within(weekday, 0, 7)) return { kind: 'weekly', time, weekday: Number(weekday) % 7 };
  return weekday === '*' && within(day, 1, 28) ? { kind: 'monthly', time, day: Number(day) } : null;
}
