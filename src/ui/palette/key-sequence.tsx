import { useTranslations } from 'use-intl';
import { Key } from './keys';

export function KeySequence({ keys: [first, second] }: { keys: string[] }) {
  const t = useTranslations('shortcuts');
  return (
    <span className="flex shrink-0 items-center gap-1.5 text-muted text-xs">
      {second ? (
        t.rich('sequence', { first: () => <Key name={first} />, second: () => <Key name={second} /> })
      ) : (
        <Key name={first} />
      )}
    </span>
  );
}
