'use client';

import { useTranslations } from 'use-intl';

/**
 * The last resort, for an error that no screen expects. It uses nothing from the kit: Next bundles it apart, so that
 * code would be loaded twice.
 */
export function CrashScreen({ error }: { error: Error }) {
  const t = useTranslations('shell');
  return (
    <main className="flex h-dvh flex-col items-center justify-center p-6 text-center">
      <h2 className="font-semibold">{t('crashTitle')}</h2>
      <p className="wrap-anywhere mt-1 max-w-sm text-muted">{t('crashHint', { cause: error.message })}</p>
      <button
        type="button"
        onClick={() => location.reload()}
        className="target mt-4 min-h-8 rounded-md border border-edge bg-raised px-3 font-medium hover:bg-wash"
      >
        {t('reload')}
      </button>
    </main>
  );
}
