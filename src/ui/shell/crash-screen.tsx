'use client';

import { Unplug } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';
import { EmptyState } from '../kit/feedback';

/** The last resort, for an error that no screen expects. */
export function CrashScreen({ error }: { error: Error }) {
  const t = useTranslations('shell');
  return (
    <main className="flex h-dvh">
      <EmptyState icon={Unplug} title={t('crashTitle')} hint={t('crashHint', { cause: error.message })}>
        <Button onClick={() => location.reload()}>{t('reload')}</Button>
      </EmptyState>
    </main>
  );
}
