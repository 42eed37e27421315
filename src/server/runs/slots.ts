import { CronExpressionParser } from 'cron-parser';
import { AppError, messageOf } from '@/domain/error';
import type { Schedule } from '@/domain/run';

/** A slot that is older than this is skipped. There is no catch-up. */
export const LATENESS_MS = 30_000;
const TWO_DAYS_MS = 2 * 86_400_000;

type Cron = Extract<Schedule, { type: 'cron' }>;

/** The seed fixes what `H` stands for. */
const cronFrom = ({ expression, timezone: tz }: Cron, currentDate: Date) =>
  CronExpressionParser.parse(expression, { tz, currentDate, hashSeed: expression });

const refuse = (message: string) => new AppError('validation', `schedule.${message}`);

export function firstSlot(schedule: Schedule, now: Date) {
  if (schedule.type === 'now') return now;
  if (schedule.type === 'cron') return firstCronSlot(schedule, now);
  const [field, time] = schedule.type === 'once' ? ['at', schedule.at] : ['startAt', schedule.startAt];
  if (new Date(time) <= now) throw refuse(`${field}: must be in the future. It is now ${now.toISOString()}.`);
  return new Date(time);
}

function firstCronSlot(cron: Cron, now: Date) {
  try {
    new Intl.DateTimeFormat('en', { timeZone: cron.timezone });
  } catch {
    throw refuse(`timezone: "${cron.timezone}" is not an IANA name, such as Europe/Berlin.`);
  }
  if (!/^(\S+\s+){4}\S+$/.test(cron.expression))
    throw refuse('expression: must have five fields, from minute to weekday.');
  try {
    return cronFrom(cron, now).next().toDate();
  } catch (error) {
    throw refuse(`expression: ${messageOf(error)}`);
  }
}

export interface DueSlots {
  count: number;
  newest: Date | null;
  next: Date | null;
}

/**
 * The slots from the cursor up to and including `until`. Cron is walked slot by slot: asked from an arbitrary moment,
 * it would find a time twice on the night that the clocks go back.
 */
export function slotsUntil(schedule: Schedule, cursor: Date | null, until: Date): DueSlots {
  if (cursor === null || cursor > until) return { count: 0, newest: null, next: cursor };
  if (schedule.type === 'interval') {
    const spacing = schedule.seconds * 1000;
    const count = Math.floor((until.getTime() - cursor.getTime()) / spacing) + 1;
    const at = (index: number) => new Date(cursor.getTime() + index * spacing);
    return { count, newest: at(count - 1), next: at(count) };
  }
  if (schedule.type !== 'cron') return { count: 1, newest: cursor, next: null };
  const slots = cronFrom(schedule, cursor);
  for (let [count, newest] = [1, cursor]; ; count++) {
    const next = slots.next().toDate();
    if (next > until) return { count, newest, next };
    newest = next;
  }
}

/** The first slot after `now`. With nothing to count, cron need only be walked from before any change of the clocks. */
export function slotAfter(schedule: Schedule, cursor: Date | null, now: Date) {
  const recent = new Date(now.getTime() - TWO_DAYS_MS);
  const from = schedule.type === 'cron' && cursor && cursor < recent ? recent : cursor;
  return slotsUntil(schedule, from, now).next;
}
