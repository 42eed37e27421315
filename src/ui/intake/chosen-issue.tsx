import { useQuery } from '@tanstack/react-query';
import { ChevronRight, X } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import type { IssuePreview } from '@/domain/intake';
import { ISSUE_CHARACTERS } from '@/domain/issue-text';
import { busyLook, StatusIcon } from '../kit/badge';
import { Button, IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { repositoryChecksQuery } from '../proof/repository-checks-query';
import { useHasRole } from '../shell/me';
import { IssueIcon } from './issue-icon';
import { useIssuePreview } from './use-issue-preview';

/** The list that it was picked from is gone, and so is the focus. After a paste, that stays in the description. */
function takeLostFocus(section: HTMLElement | null) {
  if (!(document.activeElement instanceof HTMLTextAreaElement)) section?.focus();
}

/** The issue or pull request that New task is about, with what will become of it. */
export function ChosenIssue({ url, onRemove }: { url: string; onRemove(): void }) {
  const t = useTranslations('intake');
  const common = useTranslations('common');
  const { data: issue, error, isFetching, refetch } = useIssuePreview(url);
  return (
    <section
      ref={takeLostFocus}
      tabIndex={-1}
      aria-label={t('chosen')}
      className="outline-none flex flex-col gap-2 rounded-lg border bg-canvas p-3"
    >
      <div className="flex items-start gap-2.5">
        {issue && <IssueIcon kind={issue.kind} className="mt-0.5" />}
        {!issue && !error && <StatusIcon {...busyLook} className="mt-0.5" />}
        <div className="wrap-anywhere min-w-0 flex-1">
          <p className="font-medium">{issue?.title ?? url}</p>
          {issue && (
            <p className="text-muted text-xs">
              <a
                href={issue.url}
                target="_blank"
                rel="noreferrer"
                className="target inline-flex items-center text-accent pointer-coarse:-my-3 hover:underline"
              >
                {issue.path}#{issue.number}
              </a>
              {` · ${issue.author}`}
            </p>
          )}
        </div>
        <IconButton icon={X} label={t('remove')} onClick={onRemove} className="-m-1.5 pointer-coarse:-m-3" />
      </div>
      {issue && <Consequences issue={issue} />}
      {!issue && <ErrorNote error={error} />}
      {!issue && error && (
        <Button busy={isFetching} onClick={() => refetch()} className="self-start">
          {common('retry')}
        </Button>
      )}
    </section>
  );
}

function Consequences({ issue }: { issue: IssuePreview }) {
  const t = useTranslations('intake');
  const isOwner = useHasRole('owner');
  const { kind, task, body, path, repositoryId } = issue;
  if (task) return <p className="wrap-anywhere text-xs md:pl-6.5">{t('hasTask', { title: task.title })}</p>;
  const warnings = [
    !issue.isOpen && t(`closed.${kind}`),
    !repositoryId && t(isOwner ? 'willClone' : 'ownerMustAdd', { path }),
    issue.isFork && t('forkNote'),
    body?.isCut && t('cut', { count: ISSUE_CHARACTERS }),
  ].filter((warning) => typeof warning === 'string');
  return (
    <div className="wrap-anywhere flex flex-col gap-1.5 text-xs md:pl-6.5">
      {kind === 'pull' && <p className="text-muted">{t('pullNote')}</p>}
      {kind === 'pull' && repositoryId && <PullChecks repositoryId={repositoryId} />}
      {warnings.map((warning) => (
        <p key={warning} className="text-warn">
          {warning}
        </p>
      ))}
      {body && (
        <details className="group rounded-md bg-wash">
          <summary className="target flex cursor-pointer items-center justify-between gap-2 rounded-md px-2 py-1">
            {t('quoted')}
            <ChevronRight className="size-3.5 text-muted transition group-open:rotate-90" />
          </summary>
          <p className="whitespace-pre-wrap px-2 py-1">{body.text || t('noText')}</p>
          {body.hadHiddenText && <p className="px-2 py-1 text-muted">{t('hiddenText')}</p>}
        </details>
      )}
    </div>
  );
}

function PullChecks({ repositoryId }: { repositoryId: string }) {
  const t = useTranslations('intake');
  const format = useFormatter();
  const names = useQuery(repositoryChecksQuery(repositoryId)).data?.checks.map(({ name }) => name);
  if (!names) return null;
  if (names.length === 0) return <p className="text-warn">{t('noChecks')}</p>;
  return <p className="text-muted">{t('checks', { names: format.list(names) })}</p>;
}
