import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';
import { api } from '@/store/api';
import { ErrorNote } from '../kit/feedback';
import { LogView } from '../kit/log-view';
import { useHasRole } from '../shell/me';

interface DetailProps {
  attempt: Attempt;
  /** The task's revision, which grows whenever the command prints. */
  revision: number;
}

/** For members only: output and the names of checks can hold paths and secrets. */
function useDetails({ attempt: { id, stage, revision: own }, revision }: DetailProps) {
  return useQuery({
    queryKey: ['control', 'details', id, own, stage === 'running' && revision],
    queryFn: () => api.control.details.query({ id }),
    placeholderData: keepPreviousData,
    enabled: useHasRole('member'),
    gcTime: 0,
  });
}

/** Its contents are fetched only once it is open. */
function Fold({ label, opened = false, children }: { label: string; opened?: boolean; children: ReactNode }) {
  const [isOpen, setOpen] = useState(opened);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)} className="group border-t text-xs">
      <summary className="target flex min-h-8 items-center gap-1 px-2.5 text-muted hover:text-ink">
        <ChevronRight className="size-3.5 transition group-open:rotate-90" />
        {label}
      </summary>
      {isOpen && <div className="px-3 pb-3">{children}</div>}
    </details>
  );
}

export function AttemptDetails({ showsOutput, ...props }: DetailProps & { showsOutput: boolean }) {
  const t = useTranslations('contracts');
  const { agent, startedAt } = props.attempt;
  const hasOutput = useHasRole('member') && agent.kind === 'command' && startedAt !== null;
  return (
    <>
      {hasOutput && (
        <Fold label={t('output')} opened={showsOutput}>
          <Output {...props} />
        </Fold>
      )}
      <Fold label={t('details')}>
        <FrozenFacts {...props} />
      </Fold>
    </>
  );
}

function Output(props: DetailProps) {
  const t = useTranslations('contracts');
  const { data, error } = useDetails(props);
  if (!data) return <ErrorNote error={error} />;
  return <LogView label={t('output')} text={data.output.trimEnd() || t('none')} />;
}

function FrozenFacts(props: DetailProps) {
  const t = useTranslations('contracts');
  const { data, error } = useDetails(props);
  const { id, agent, workspaceId, launcher, git, checks } = props.attempt;
  const gitLines = git.map(({ branch, commit, dirty }) =>
    t('gitState', { branch: branch ?? t('detached'), commit: commit.slice(0, 8), dirty: String(dirty) }),
  );
  const facts = [
    ['agent', t('revision', { name: agent.name, revision: agent.revision })],
    ['workspace', workspaceId ?? t('ownWorkspace')],
    ['launcher', t(`launcher.${launcher}`)],
    ['git', gitLines.join('\n')],
    ['checks', data?.checks.join('\n') ?? String(checks)],
    ['variables', data?.variables.join(', ')],
    [
      'records',
      data?.records
        .map(({ action, by }) => t('record', { action: t(`action.${action}`), name: by ?? t('itself') }))
        .join('\n'),
    ],
    ['id', id],
  ] as const;
  return (
    <>
      <dl className="grid grid-cols-[5rem_1fr] gap-x-3 gap-y-1.5">
        {facts
          .filter(([, value]) => value !== undefined)
          .map(([name, value]) => (
            <div key={name} className="contents">
              <dt className="text-muted">{t(`frozen.${name}`)}</dt>
              <dd className="wrap-anywhere whitespace-pre-line">{value || t('none')}</dd>
            </div>
          ))}
      </dl>
      <ErrorNote error={error} />
    </>
  );
}
