import { CircleAlert, GitPullRequest, ShieldCheck, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsAllowance, isDueToBringIn, type ProvenPull, shortCommit } from '@/domain/intake';
import type { Task } from '@/domain/task';
import { busyLook } from '../kit/badge';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { HoldBanner } from '../task/hold-banner';
import { showPanel } from '../task/shown-panel';
import { VerdictBadge } from '../task/verdict-badge';
import { AllowanceActions } from './allowance-actions';
import { BringInButton } from './bring-in-button';

interface PullProps {
  task: Task;
  pull: ProvenPull;
}

/** Stands where the chat would, in a task that only proves someone else's pull request. */
export default function ProvenPullPanel({ task }: { task: Task }) {
  const t = useTranslations('provenPull');
  const pull = task.provesPull;
  if (!pull) return null;
  const followed = task.delivery[0]?.pullRequest;
  const { latest, allowed } = pull;
  return (
    <section aria-label={t('title', { number: pull.number })} className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-2xl flex-col gap-4 p-4 md:p-6">
        <header className="flex gap-3">
          <span className="grid size-10 shrink-0 place-items-center rounded-xl bg-wash text-muted">
            <GitPullRequest className="size-5" />
          </span>
          <div className="wrap-anywhere min-w-0">
            <h2 className="font-semibold">
              <a
                href={pull.url}
                target="_blank"
                rel="noreferrer"
                className="target inline-flex items-center text-accent pointer-coarse:-my-2.5 hover:underline"
              >
                {t('title', { number: pull.number })}
              </a>
            </h2>
            <p className="text-muted">{t('about')}</p>
          </div>
        </header>
        <PullBanner task={task} pull={pull} />
        <dl className="divide-y rounded-xl border">
          <Fact label={t('author')}>{pull.isFork ? t('fromOutside', { author: pull.author }) : pull.author}</Fact>
          <Fact label={t('commit')}>
            <code>{shortCommit(latest.commit)}</code>
            {allowed?.commit === latest.commit && (
              <span className="text-muted"> · {t('allowedBy', { name: allowed.by })}</span>
            )}
          </Fact>
          <Fact label={t('base')}>
            <code>{latest.baseBranch}</code>
          </Fact>
          <Fact label={t('verdict')}>
            <VerdictBadge verdict={task.verdict} />
          </Fact>
          <Fact label={t('status')}>{t(`statuses.${followed ? (followed.status ?? 'none') : 'unfollowed'}`)}</Fact>
        </dl>
        <Button icon={ShieldCheck} onClick={() => showPanel(task.id, 'proof')} className="md:self-start">
          {t('openProof')}
        </Button>
        {pull.isFork && <p className="text-muted text-xs">{t('forkLimits')}</p>}
      </div>
    </section>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex items-center gap-3 px-3 py-2">
      <dt className="w-28 shrink-0 text-muted">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </div>
  );
}

/** What the proof waits for, if anything. */
function PullBanner({ task, pull }: PullProps) {
  const t = useTranslations();
  const commit = shortCommit(pull.latest.commit);
  const warning = { icon: CircleAlert, tone: 'warn' } as const;
  if (task.archived || task.state === 'cancelled' || task.state === 'failed') return null;
  if (awaitsAllowance(pull)) {
    return (
      <Banner
        look={{ icon: ShieldQuestion, tone: 'warn' }}
        title={t('allowance.title', { commit })}
        hint={t(pull.allowed ? 'allowance.hintAgain' : 'allowance.hint')}
      >
        <AllowanceActions taskId={task.id} pull={pull} />
      </Banner>
    );
  }
  if (pull.problem !== null) {
    return (
      <Banner look={warning} title={t('provenPull.problem', { commit })} hint={pull.problem}>
        <BringInButton taskId={task.id} label={t('common.retry')} />
      </Banner>
    );
  }
  if (isDueToBringIn(pull)) {
    return <Banner look={busyLook} title={t('provenPull.bringing', { commit })} hint={t('provenPull.bringingHint')} />;
  }
  const isEdited = pull.isOpen && task.delivery[0]?.pullRequest?.lacksWork && task.proof.checking === null;
  return (
    <>
      <HoldBanner task={task} />
      {isEdited && (
        <Banner look={warning} title={t('provenPull.edited')} hint={t('provenPull.editedHint')}>
          <BringInButton taskId={task.id} label={t('provenPull.reset')} />
        </Banner>
      )}
      {pull.isOpen && task.proof.checks === 0 && (
        <Banner look={warning} title={t('provenPull.noChecks')} hint={t('provenPull.noChecksHint')} />
      )}
    </>
  );
}
