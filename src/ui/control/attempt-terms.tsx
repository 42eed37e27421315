import { Eye, PenLine } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';

/** What is to be done, by whom, and with what permission. */
export function AttemptTerms({ attempt, namesAgent = false }: { attempt: Attempt; namesAgent?: boolean }) {
  const { objective, agent, mode, number, workspaceId, approvalState } = attempt;
  const t = useTranslations('contracts');
  const Icon = mode === 'read_only' ? Eye : PenLine;
  // Whoever approves must be able to read all of it.
  const extent = approvalState === 'requested' ? 'max-h-60 overflow-y-auto' : 'line-clamp-3';
  return (
    <div>
      <p className={`wrap-anywhere whitespace-pre-wrap ${extent}`}>{objective}</p>
      <p className="wrap-anywhere mt-1 flex flex-wrap items-center gap-x-3 text-muted text-xs">
        {namesAgent && <span>{agent.name}</span>}
        <span className="flex items-center gap-1">
          <Icon className="size-3.5" />
          {t(`mode.${mode}`)} {workspaceId && t('inWorkspace', { id: workspaceId })}
        </span>
        {number > 1 && <span>{t('number', { number })}</span>}
      </p>
    </div>
  );
}
