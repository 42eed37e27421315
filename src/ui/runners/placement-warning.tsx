import { useTranslations } from 'use-intl';
import type { RunnerOverview, RunsOn } from '@/domain/runner';
import { useRuntime } from '@/store/runtime-store';
import { WarningNote } from '../kit/warning-note';

/** Says so if a new workspace could not be made there at present. `label` counts only for a runner. */
export function PlacementWarning({
  kind,
  label = '',
  overview,
}: {
  kind: RunsOn['kind'];
  label?: string;
  overview: RunnerOverview | null;
}) {
  const t = useTranslations('runsOn');
  const isSandboxOn = useRuntime(({ project }) => project.sandbox.settings.isOn);
  if (!overview || kind === 'server') return null;
  if (kind === 'container') return !overview.containers && <WarningNote>{t('noEngine')}</WarningNote>;

  const present = overview.runners
    .filter(({ status }) => status === 'connected' || status === 'reconnecting')
    .filter(({ labels }) => label === '' || labels.includes(label));
  const open = present.filter(({ isDraining }) => !isDraining);
  if (present.length === 0) return <WarningNote>{label ? t('noLabelled', { label }) : t('noRunner')}</WarningNote>;
  if (open.length === 0) return <WarningNote>{t('allDraining')}</WarningNote>;
  const lacksSandbox = isSandboxOn && open.every(({ machine }) => machine?.sandboxProblem);
  return lacksSandbox && <WarningNote>{t('noSandbox')}</WarningNote>;
}
