import { useFormatter } from 'use-intl';

/** A moment in the browser's zone, with the year only if it is not this one. */
export function useSlotTime() {
  const format = useFormatter();
  return (at: string) => {
    const date = new Date(at);
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
    return format.dateTime(date, { year, month: 'short', day: 'numeric', ...clock });
  };
}

const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
