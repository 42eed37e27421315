import { ShieldCheck, ShieldOff } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { useRuntime, useWorkspaceOf } from '@/store/runtime-store';
import { MessageAttachments } from '../chat/message-attachments';
import { Badge } from '../kit/badge';
import { QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { onDemand } from '../kit/on-demand';
import { Section } from '../kit/section';
import { WorkspacePlace } from '../runners/workspace-place';
import { AssigneeSelect } from '../team/assignee-select';
import { SetupLog, useSetupLog } from '../workspace/setup-log';
import WorkspaceNotes from '../workspace/workspace-notes';
import { WorkspaceStatus } from '../workspace/workspace-status';
import { IssueLink } from './issue-link';
import { TaskHistory } from './task-history';
import { useTaskDetails } from './use-task-details';

const LoggedSessions = onDemand(() => import('../observed/logged-sessions'));
const TaskPlan = onDemand(() => import('./task-plan'));
const Relations = onDemand(() => import('./relations'));

export default function DetailsPanel({ task }: { task: Task }) {
  const t = useTranslations('details');
  const workspaceText = useTranslations('workspace');
  const details = useTaskDetails(task);
  const workspace = useWorkspaceOf(task);
  const { placement } = workspace;
  const setupLog = useSetupLog(task.id);
  const isSandboxOn = useRuntime(({ project }) => project.sandbox.settings.isOn);
  const isMade = workspace.status !== 'none' || task.sessions.length > 0;
  const isUnconfined = isSandboxOn && !workspace.sandboxed && isMade && !task.archived;
  if (!details.data) return <QueryFallback query={details} />;
  const code = (text: string | null) => text && <code className="whitespace-pre-line text-xs">{text}</code>;
  const facts = {
    assignee: <AssigneeSelect task={task} />,
    parent: task.parentId && (
      <Link
        href={`/tasks/${task.parentId}`}
        className="target inline-flex items-center text-accent underline underline-offset-2"
      >
        {t(task.borrowsWorkspace ? 'parentShared' : 'parentOwn')}
      </Link>
    ),
    issue: task.issue && <IssueLink issue={task.issue} />,
    repository: task.repositories.map(({ name }) => name).join(', '),
    branch:
      workspace.detached.length > 0 ? (
        <>
          {code(workspace.branch)} {workspaceText('detached', { repositories: workspace.detached.join(', ') })}
        </>
      ) : (
        code(workspace.branch)
      ),
    place: placement && <WorkspacePlace placement={placement} />,
    folder: code(workspace.paths.join('\n')) || (workspace.status === 'archived' && t('freed')),
    sandbox: workspace.sandboxed ? (
      <>
        <Badge icon={ShieldCheck} tone="good">
          {t('sandboxed')}
        </Badge>
        {placement?.kind === 'container' && <p className="mt-1 text-muted text-xs">{t('containerHint')}</p>}
      </>
    ) : (
      <>
        <Badge icon={ShieldOff} tone="warn">
          {t('unconfined')}
        </Badge>
        <p className="mt-1 text-muted text-xs">
          {t('unconfinedHint', {
            place: placement?.kind ?? 'server',
            hasRepository: String(task.repositories.length > 0),
          })}
        </p>
      </>
    ),
    id: code(task.id),
  };
  return (
    <div className="flex-1 divide-y overflow-y-auto">
      <WorkspaceStatus task={task} />
      <WorkspaceNotes notes={workspace.notes} />
      <Section title={t('description')}>
        <p className="wrap-anywhere whitespace-pre-wrap">{details.data.prompt}</p>
        <MessageAttachments attachments={details.data.attachments} className="mt-2" />
      </Section>
      <Suspense>{details.data.plan && <TaskPlan taskId={task.id} {...details.data.plan} />}</Suspense>
      <Suspense>
        <Relations task={task} {...details.data} />
        <LoggedSessions task={task} />
      </Suspense>
      <Section title={t('facts')}>
        <dl className="grid grid-cols-[6rem_1fr] items-baseline gap-x-3 gap-y-2">
          {(Object.keys(facts) as (keyof typeof facts)[])
            .filter((name) => name !== 'issue' || task.issue)
            .filter((name) => (name !== 'branch' && name !== 'folder') || !awaitsWinner(task))
            .filter((name) => name !== 'place' || placement)
            .filter((name) => name !== 'parent' || task.parentId)
            .filter((name) => name !== 'sandbox' || workspace.sandboxed || isUnconfined)
            .map((name) => (
              <div key={name} className="contents">
                <dt className="text-muted">{t(`fact.${name}`)}</dt>
                <dd className="wrap-anywhere">{facts[name] || <span className="text-muted">{t('notYet')}</span>}</dd>
              </div>
            ))}
        </dl>
      </Section>
      {setupLog && (
        <Section title={t(workspace.setupFailed ? 'setupFailed' : 'setup')}>
          <SetupLog text={setupLog} />
        </Section>
      )}
      <Section title={t('history')}>
        <TaskHistory {...details.data} />
      </Section>
    </div>
  );
}
