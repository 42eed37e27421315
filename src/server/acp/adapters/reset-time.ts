const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
/** A time given to the minute can have passed by the time it is read. That does not mean the next day. */
const JUST_PASSED_MS = 5 * MINUTE_MS;
const FURTHEST_MS = 366 * DAY_MS;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const UNIT_MS: Record<string, number> = { w: 7 * DAY_MS, d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: SECOND_MS };

const CUE = /\b(?:resets?|try again|retry|available again|renews?|refreshe[sd])\s+(?:(?:at|on|in|after)\s+)?/gi;
const AMOUNT =
  /^(\d+(?:\.\d+)?)\s?(ms|weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[dhms])(?![a-z])(?:,? and |,? )?/i;
const NUMERIC_DATE = /^(?:(?<year>\d{4})-)?(?<month>\d\d)-(?<day>\d\d)(?:T| at | )?/;
const NAMED_DATE = /^(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?<year>\d{4}))?,?(?: at)? ?/i;
const TIME = /^(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?)?(?:\s?(?<half>[ap])m\b)?/i;
const NAMED_ZONE = /^ \(([A-Za-z]+\/[\w/+-]+)\)/;
const OFFSET = /^ ?\(?(?:UTC|GMT)? ?(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?/;
const UTC = /^(?:Z| \(?(?:UTC|GMT))\b/;
/** Such as CST, which names several zones. */
const ABBREVIATED_ZONE = /^ \(?[A-Z]{1,3}T\b/;

/** How far a zone's clocks are ahead of UTC at an instant, in milliseconds. */
type Zone = (instant: number) => number;

/**
 * When a usage limit ends, as an ISO time, if the text says so: "try again at 5:04 PM", "resets Jan 2, 5pm
 * (Europe/Berlin)", "will reset after 2h3m". A time without a zone is in `localZone`, which agents take from the server.
 */
export function resetTimeIn(text: string, now: Date, localZone?: string) {
  for (const cue of text.matchAll(CUE)) {
    const rest = text.slice(cue.index + cue[0].length);
    const reset = afterDuration(rest, now.getTime()) ?? atTime(rest, now.getTime(), localZone);
    const time = reset === null ? null : plausibleReset(reset, now);
    if (time) return time;
  }
  return null;
}

/** As an ISO time. Null if no limit that holds now can end then. */
export function plausibleReset(instant: number, now: Date) {
  const wait = instant - now.getTime();
  return wait >= -JUST_PASSED_MS && wait <= FURTHEST_MS ? new Date(instant).toISOString() : null;
}

function afterDuration(text: string, now: number) {
  let rest = text;
  let total = 0;
  for (let amount = AMOUNT.exec(rest); amount; amount = AMOUNT.exec(rest)) {
    const [matched, number, unit = ''] = amount;
    total += Number(number) * (unit === 'ms' ? 1 : (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0));
    rest = rest.slice(matched.length);
  }
  return rest === text ? null : now + Math.round(total);
}

function atTime(text: string, now: number, localZone?: string) {
  const date = NUMERIC_DATE.exec(text) ?? NAMED_DATE.exec(text);
  const afterDate = text.slice(date?.[0].length ?? 0);
  const time = TIME.exec(afterDate);
  const sinceMidnight = time?.groups ? timeOfDay(time.groups) : null;
  if (!time || sinceMidnight === null) return null;
  const zone = zoneAtStartOf(afterDate.slice(time[0].length), localZone);
  if (!zone) return null;

  const today = new Date(now + zone(now));
  const days = date?.groups ? daysNamed(date.groups, today.getUTCFullYear()) : daysAround(today);
  const instants = days.map((midnight) => instantOf(midnight + sinceMidnight, zone));
  return instants.find((instant) => instant >= now - JUST_PASSED_MS) ?? null;
}

/** Null for a number that is no time, as in "retry 3 times". */
function timeOfDay({ hour, minute, second, half }: Record<string, string | undefined>) {
  if (!minute && !half) return null;
  const [hours, minutes, seconds] = [Number(hour), Number(minute ?? 0), Number(second ?? 0)];
  if (hours > (half ? 12 : 23) || minutes > 59 || seconds > 59) return null;
  const afternoon = half?.toLowerCase() === 'p' ? 12 : 0;
  return (half ? (hours % 12) + afternoon : hours) * HOUR_MS + minutes * MINUTE_MS + seconds * SECOND_MS;
}

/** The days that a time without a date can be on. Days are given as their midnight in UTC, earliest first. */
function daysAround(today: Date) {
  const midnight = Math.floor(today.getTime() / DAY_MS) * DAY_MS;
  return [midnight - DAY_MS, midnight, midnight + DAY_MS];
}

function daysNamed({ year, month = '', day }: Record<string, string | undefined>, thisYear: number) {
  const monthIndex = /^\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.toLowerCase());
  return (year ? [Number(year)] : [thisYear, thisYear + 1])
    .map((candidate) => Date.UTC(candidate, monthIndex, Number(day)))
    .filter((midnight) => new Date(midnight).getUTCMonth() === monthIndex);
}

/** The second step matters near a change to or from summer time. */
const instantOf = (clockTime: number, zone: Zone) => clockTime - zone(clockTime - zone(clockTime));

/** Null if the text names a zone that cannot be told. No time is better than a wrong one. */
function zoneAtStartOf(text: string, localZone?: string): Zone | null {
  const offset = offsetIn(text);
  if (offset !== null) return () => offset;
  if (UTC.test(text)) return () => 0;
  if (ABBREVIATED_ZONE.test(text)) return null;
  try {
    const timeZone = NAMED_ZONE.exec(text)?.[1] ?? localZone;
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (instant) => offsetIn(format.formatToParts(instant).at(-1)?.value ?? '') ?? 0;
  } catch {
    return null;
  }
}

function offsetIn(text: string) {
  const offset = OFFSET.exec(text)?.groups;
  if (!offset) return null;
  const size = Number(offset.hours) * HOUR_MS + Number(offset.minutes ?? 0) * MINUTE_MS;
  return offset.sign === '-' ? -size : size;
}
