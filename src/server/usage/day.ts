/** No time zone begins a day within a quarter of an hour, so a slot lies in one day wherever the server is. */
const SLOT_MS = 15 * 60_000;

export const slotOf = (time: number) => Math.floor(time / SLOT_MS);

/** The date and the minute in the server's time zone, as in 2026-01-31 09:05. */
export function localTime(time: number) {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

export const dayOf = (time: number) => localTime(time).slice(0, 10);

export const dayOfSlot = (slot: number) => dayOf(slot * SLOT_MS);
