import { useFormatter } from 'use-intl';

const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const calendar = { weekday: 'short', month: 'short', day: 'numeric' } as const;

/** A moment in the reader's zone and language. `day` is null if it is today, and `when` is both together. */
export function useLimitTime() {
  const format = useFormatter();
  return (at: string) => {
    const date = new Date(at);
    const isToday = date.toDateString() === new Date().toDateString();
    return {
      time: format.dateTime(date, clock),
      day: isToday ? null : format.dateTime(date, calendar),
      when: format.dateTime(date, isToday ? clock : { ...calendar, ...clock }),
    };
  };
}
