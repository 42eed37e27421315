import { ChevronRight, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { Notes } from './notes';

export function Warnings({ warnings, open }: { warnings: string[]; open?: boolean }) {
  const t = useTranslations('workflowFiles');
  if (warnings.length === 0) return null;
  return (
    <details open={open} className="group">
      <summary className="target flex min-h-7 w-fit list-none items-center gap-1.5 font-medium text-warn">
        <TriangleAlert /> {t('warnings', { count: warnings.length })}
        <ChevronRight className="size-3.5 group-open:rotate-90" />
      </summary>
      <Notes tone="warn" notes={warnings} />
    </details>
  );
}
