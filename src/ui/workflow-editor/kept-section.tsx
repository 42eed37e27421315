import { useTranslations } from 'use-intl';
import { Section } from './form-frame';

/** What an imported file held that means nothing here, as names and values. */
export function KeptSection({ entries }: { entries: [name: string, value: unknown][] }) {
  const t = useTranslations('editor');
  if (entries.length === 0) return null;
  return (
    <Section title={t('kept')} hint={t('keptHint')}>
      <dl className="wrap-anywhere flex flex-col gap-2 rounded-lg bg-wash px-3 py-2 font-mono text-xs">
        {entries.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="line-clamp-3 text-muted">{JSON.stringify(value)}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
