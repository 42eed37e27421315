import clsx from 'clsx';
import { Square, SquareCheck } from 'lucide-react';
import { useTranslations } from 'use-intl';

/** A button, so that the tap guard covers it when the next file takes its place. */
export function ViewedButton({ isViewed, busy, onToggle }: { isViewed: boolean; busy: boolean; onToggle(): void }) {
  const t = useTranslations('diff');
  const Icon = isViewed ? SquareCheck : Square;
  return (
    // biome-ignore lint/a11y/useSemanticElements: see above
    <button
      type="button"
      role="checkbox"
      data-viewed
      aria-checked={isViewed}
      aria-busy={busy}
      title={t('viewed')}
      onClick={onToggle}
      className={clsx(
        'target flex min-h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-1.5 -outline-offset-2 hover:bg-wash',
        isViewed ? 'text-accent' : 'text-muted',
      )}
    >
      <Icon />
      <span className="@max-md:sr-only">{t('viewed')}</span>
    </button>
  );
}
