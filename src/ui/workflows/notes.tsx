import clsx from 'clsx';
import { toneWash } from '../kit/tone';

/** The server's sentences about a file. */
export function Notes({ tone, notes }: { tone: 'warn' | 'bad'; notes: string[] }) {
  return (
    <ul className={clsx('wrap-anywhere flex flex-col gap-1.5 rounded-md px-3 py-2 text-[13px]', toneWash[tone])}>
      {[...new Set(notes)].map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}
