import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Archive, Eye, Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { BackLink } from '../kit/back-link';
import { Badge } from '../kit/badge';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Section } from '../kit/section';
import { useAction } from '../kit/use-action';
import { EvidenceSection } from '../proof/evidence-section';
import { useHasRole } from '../shell/me';
import { TaskMenu } from '../task/task-menu';
import { ProjectName } from '../team/project-name';
import { UsageFacts } from '../usage/usage-figures';
import { useUsageVersion } from '../usage/use-usage';
import LoggedSessions from './logged-sessions';
import { ObservedActions } from './observed-actions';

/** The page of a task that has no chat, files or steps: one column, on a phone and a desktop alike. */
export default function ObservedTask({ task }: { task: Task }) {
  const t = useTranslations();
  const { id: taskId, archived } = task;
  const mayAct = useHasRole('member') && !archived;
  const receipt = useQuery({
    queryKey: ['observed receipt', taskId, useUsageVersion()],
    async queryFn() {
      // An import sends no event for each task.
      rememberTasks([await api.tasks.get.query({ taskId })]);
      return api.proof.receipt.query({ taskId });
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const resume = useAction(async () => rememberTasks([await api.observed.continueHere.mutate(keyed({ taskId }))]));
  return (
    <>
      <header className="flex min-h-13 shrink-0 items-center gap-2 border-b px-0.5 md:px-3">
        <BackLink href="/usage" label={t('usage.title')} />
        <div className="min-w-0">
          <ProjectName className="md:hidden" />
          <h1 className="wrap-anywhere line-clamp-2 font-semibold text-sm leading-tight">{task.title}</h1>
        </div>
        <Badge icon={Eye} tone="neutral">
          {t('observed.badge')}
        </Badge>
        <TaskMenu task={task} className="ml-auto" />
      </header>
      <div className="flex-1 overflow-y-auto">
        <div className="mx-auto max-w-3xl divide-y md:pt-4">
          <div className="flex flex-col gap-3 p-4">
            {archived ? (
              <Banner
                look={{ icon: Archive, tone: 'neutral' }}
                title={t('observed.awayTitle')}
                hint={t('observed.awayHint')}
              />
            ) : (
              <Banner look={{ icon: Eye, tone: 'neutral' }} title={t('observed.title')} hint={t('observed.hint')}>
                {mayAct && (
                  <Button variant="primary" icon={Play} busy={resume.busy} onClick={() => resume.run()}>
                    {t('observed.continue')}
                  </Button>
                )}
              </Banner>
            )}
            {mayAct && <ObservedActions task={task} />}
          </div>
          <Section title={t('usage.title')}>
            <UsageFacts usage={task.usage} />
          </Section>
          <LoggedSessions task={task} />
          {receipt.data ? <EvidenceSection receipt={receipt.data} /> : <QueryFallback query={receipt} />}
        </div>
      </div>
    </>
  );
}
