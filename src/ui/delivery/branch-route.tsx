import { ArrowRight } from 'lucide-react';
import { useTranslations } from 'use-intl';

const branchClass = 'truncate rounded bg-wash px-1.5 py-0.5 text-ink';

/** From which branch into which. */
export function BranchRoute({ head, base, path }: { head: string; base: string; path: string }) {
  const t = useTranslations('pullRequestDialog');
  return (
    <p className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
      <code title={head} className={branchClass}>
        {head}
      </code>
      <ArrowRight className="size-3.5" />
      <span className="sr-only">{t('into')}</span>
      <code title={base} className={branchClass}>
        {base}
      </code>
      <span className="truncate">{t('in', { path })}</span>
    </p>
  );
}
