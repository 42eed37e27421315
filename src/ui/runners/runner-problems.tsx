import { useTranslations } from 'use-intl';
import type { Runner } from '@/domain/runner';
import { useRuntime } from '@/store/runtime-store';
import { WarningNote } from '../kit/warning-note';

/** Why a runner was turned away, and why it has no sandbox. */
export function RunnerProblems({ runner, serverVersion }: { runner: Runner; serverVersion: string }) {
  const t = useTranslations('runners');
  const isSandboxOn = useRuntime(({ project }) => project.sandbox.settings.isOn);
  const { refusedVersion, machine } = runner;
  const sandboxProblem = machine?.sandboxProblem;
  return (
    <>
      {refusedVersion && <WarningNote>{t('refusedVersion', { refusedVersion, serverVersion })}</WarningNote>}
      {sandboxProblem && (
        <WarningNote>
          <p>{t(isSandboxOn ? 'noSandbox.needed' : 'noSandbox.notNeeded')}</p>
          <p>{t(`noSandbox.cause.${sandboxProblem.cause}`)}</p>
          {sandboxProblem.detail && <code className="mt-1 block text-muted">{sandboxProblem.detail}</code>}
        </WarningNote>
      )}
    </>
  );
}
