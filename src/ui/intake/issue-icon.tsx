import clsx from 'clsx';
import { CircleDot, GitPullRequest } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { IssueKind } from '@/domain/issue-link';

export function IssueIcon({ kind, className }: { kind: IssueKind; className?: string }) {
  const t = useTranslations('intake.kind');
  const Icon = kind === 'issue' ? CircleDot : GitPullRequest;
  return <Icon role="img" aria-hidden={false} aria-label={t(kind)} className={clsx('text-muted', className)} />;
}
