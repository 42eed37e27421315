import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { isLoopback } from '@/domain/loopback';
import { type RunnerOverview, runnerCommandLine } from '@/domain/runner';
import { api } from '@/store/api';
import { busyLook, StatusIcon } from '../kit/badge';
import { Copyable } from '../kit/copyable';
import type { FormText } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { WarningNote } from '../kit/warning-note';
import { RunnerFields, readRunnerFields } from './runner-fields';
import { RunnerProblems } from './runner-problems';

type AddedRunner = Awaited<ReturnType<typeof api.runners.add.mutate>>;

export function AddRunnerDialog({ overview, onClose }: { overview: RunnerOverview; onClose(): void }) {
  const t = useTranslations('runners');
  const [added, setAdded] = useState<AddedRunner | null>(null);
  const add = useAction(async (text: FormText) => setAdded(await api.runners.add.mutate(readRunnerFields(text))), {
    inline: true,
  });
  if (added)
    return (
      <FormDialog
        onlyTells
        title={t('start.title', { name: added.name })}
        description={t('start.hint', { version: overview.serverVersion })}
        submitLabel={t('start.done')}
        action={add}
        onSubmit={onClose}
        onClose={onClose}
      >
        <StartInstructions added={added} overview={overview} />
      </FormDialog>
    );
  return (
    <FormDialog
      title={t('add.title')}
      description={t('add.hint')}
      submitLabel={t('add.submit')}
      action={add}
      onSubmit={add.run}
      onClose={onClose}
    >
      <RunnerFields />
    </FormDialog>
  );
}

/** Takes the focus from the submit button, where a second Enter would close the dialog and lose the token. */
const focusCopyButton = (element: HTMLElement | null) => element?.querySelector('button')?.focus();

function StartInstructions({ added, overview }: { added: AddedRunner; overview: RunnerOverview }) {
  const t = useTranslations('runners');
  const runner = overview.runners.find(({ id }) => id === added.id);
  const machine = runner?.status === 'connected' ? runner.machine : null;
  const isLocal = isLoopback(location.hostname);
  return (
    <>
      <div ref={focusCopyButton}>
        <Copyable label={t('start.command')} text={runnerCommandLine(location.origin, added.token)} />
        <p className="mt-1.5 text-muted text-xs">{t('start.shownOnce')}</p>
      </div>
      {isLocal && <WarningNote>{t('start.loopback')}</WarningNote>}
      {!isLocal && location.protocol === 'http:' && <WarningNote>{t('start.plainHttp')}</WarningNote>}
      <div role="status" className="flex flex-col gap-2">
        <div className="flex gap-2.5 rounded-lg border px-3 py-2.5">
          <span className="flex h-lh items-center">
            <StatusIcon {...(machine ? { icon: CircleCheck, tone: 'good' } : busyLook)} />
          </span>
          <div className="wrap-anywhere">
            <p className="font-medium">
              {machine ? t('start.connected', { hostname: machine.hostname }) : t('start.waiting')}
            </p>
            <p className="text-muted text-xs">{t(machine ? 'start.connectedHint' : 'start.waitingHint')}</p>
          </div>
        </div>
        {runner && <RunnerProblems runner={runner} serverVersion={overview.serverVersion} />}
      </div>
    </>
  );
}
