/** No time zone begins a day within a quarter of an hour. */
const SLOT_MS = 15 * 60_000;

let last = { slot: Number.NaN, day: '' };

/** The date and the minute in the server's time zone, as in 2026-01-31 09:05. */
export function localTime(time: number) {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

export function dayOf(time: number) {
  const slot = Math.floor(time / SLOT_MS);
  if (slot !== last.slot) last = { slot, day: localTime(time).slice(0, 10) };
  return last.day;
}
