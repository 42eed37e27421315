import { type CronExpression, CronExpressionParser } from 'cron-parser';
import { atField, fieldError, messageOf } from '@/domain/error';
import { asWritten, type Phrase, phrase } from '@/domain/phrase';
import type { Schedule } from '@/domain/run';

/** A slot that is older than this is skipped. There is no catch-up. */
export const LATENESS_MS = 30_000;
const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
const TWO_DAYS_MS = 2 * DAY_MINUTES * MINUTE_MS;
/** No zone changes its clocks by more. */
const LONGEST_CLOCK_CHANGE_MINUTES = 120;

type Cron = Extract<Schedule, { type: 'cron' }>;

/** The seed fixes what `H` stands for. */
const cronFrom = ({ expression, timezone: tz }: Cron, currentDate: Date) =>
  CronExpressionParser.parse(expression, { tz, currentDate, hashSeed: expression });

/** The library never gets past clocks that go back by half an hour, as on Lord Howe Island. It is started again behind them. */
function nextSlot(slots: CronExpression, { timezone }: Cron, after: Date) {
  try {
    return slots.next().toDate();
  } catch (error) {
    const timeOfDayAt = minutesSinceMidnightIn(timezone);
    for (let ahead = 15; ahead < 366 * DAY_MINUTES; ahead += 15) {
      const time = addMinutes(after, ahead);
      if (timeOfDayAt(time) !== (timeOfDayAt(addMinutes(time, -15)) - 15 + DAY_MINUTES) % DAY_MINUTES) continue;
      slots.reset(time);
      return slots.next().toDate();
    }
    throw error;
  }
}

const refuse = (field: string, problem: Phrase) => fieldError(`schedule.${field}`, problem);

export function firstSlot(schedule: Schedule, now: Date) {
  if (schedule.type === 'now') return now;
  if (schedule.type === 'cron') return firstCronSlot(schedule, now);
  const [field, time] = schedule.type === 'once' ? ['at', schedule.at] : ['startAt', schedule.startAt];
  if (new Date(time) <= now) throw refuse(field, phrase`must be in the future. It is now ${now}.`);
  return new Date(time);
}

function firstCronSlot(cron: Cron, now: Date) {
  try {
    new Intl.DateTimeFormat('en', { timeZone: cron.timezone });
  } catch {
    throw refuse('timezone', phrase`"${cron.timezone}" is not an IANA name, such as Europe/Berlin.`);
  }
  if (!/^(\S+\s+){4}\S+$/.test(cron.expression))
    throw refuse('expression', phrase`must have five fields, from minute to weekday.`);
  try {
    return nextSlot(cronFrom(cron, now), cron, now);
  } catch (error) {
    const inOurWords = phrase`must have each number in its range, and name a day that exists`;
    throw atField('schedule.expression', refuse('expression', asWritten(messageOf(error))), inOurWords);
  }
}

export interface DueSlots {
  count: number;
  newest: Date | null;
  next: Date | null;
}

/** The slots from the cursor, which is itself one, up to and including `until`. */
export function slotsUntil(schedule: Schedule, cursor: Date | null, until: Date): DueSlots {
  if (cursor === null || cursor > until) return { count: 0, newest: null, next: cursor };
  if (schedule.type === 'interval') {
    const spacing = schedule.seconds * 1000;
    const count = Math.floor((until.getTime() - cursor.getTime()) / spacing) + 1;
    const at = (index: number) => new Date(cursor.getTime() + index * spacing);
    return { count, newest: at(count - 1), next: at(count) };
  }
  if (schedule.type !== 'cron') return { count: 1, newest: cursor, next: null };
  return cronSlotsUntil(schedule, cursor, until);
}

/**
 * Cron is walked from the cursor: asked from an arbitrary moment, it would find a time twice on the night that the clocks
 * go back. Each step of the library is slow, so the rest of a day is counted in one, unless the clocks change nearby.
 */
function cronSlotsUntil(cron: Cron, cursor: Date, until: Date): DueSlots {
  const slots = cronFrom(cron, cursor);
  const { hour: hours, minute: minutes } = slots.fields;
  const timesOfDay = hours.values.flatMap((hour) => minutes.values.map((minute) => hour * 60 + minute));
  const timeOfDayAt = minutesSinceMidnightIn(cron.timezone);
  let count = 1;
  let newest = cursor;
  for (;;) {
    const timeOfDay = timeOfDayAt(newest);
    const minutesLeft = (until.getTime() - newest.getTime()) / MINUTE_MS;
    const later = timesOfDay.map((time) => time - timeOfDay).filter((ahead) => ahead > 0 && ahead <= minutesLeft);
    const leap = later.at(-1);
    const isClockSteady = (ahead: number) =>
      timeOfDayAt(addMinutes(newest, ahead)) === (timeOfDay + ahead + DAY_MINUTES) % DAY_MINUTES;
    if (leap && isClockSteady(leap) && isClockSteady(-LONGEST_CLOCK_CHANGE_MINUTES)) {
      count += later.length;
      newest = addMinutes(newest, leap);
      slots.reset(newest);
    }
    const next = nextSlot(slots, cron, newest);
    if (next > until) return { count, newest, next };
    count++;
    newest = next;
  }
}

const addMinutes = (time: Date, minutes: number) => new Date(time.getTime() + minutes * MINUTE_MS);

function minutesSinceMidnightIn(timeZone: string) {
  const format = new Intl.DateTimeFormat('en', { timeZone, hour: 'numeric', minute: 'numeric', hourCycle: 'h23' });
  return (time: Date) => {
    const [hour = 0, minute = 0] = format.format(time).split(':').map(Number);
    return hour * 60 + minute;
  };
}

/** The first slot after `now`. With nothing to count, cron need only be walked from before any change of the clocks. */
export function slotAfter(schedule: Schedule, cursor: Date | null, now: Date) {
  const recent = new Date(now.getTime() - TWO_DAYS_MS);
  const isFarBehind = schedule.type === 'cron' && cursor !== null && cursor < recent;
  const from = isFarBehind ? nextSlot(cronFrom(schedule, recent), schedule, recent) : cursor;
  return slotsUntil(schedule, from, now).next;
}
