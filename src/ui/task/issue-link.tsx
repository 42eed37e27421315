import { CircleDot } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { TaskIssue } from '@/domain/intake';

export function IssueLink({ issue: { number, url, title } }: { issue: TaskIssue }) {
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      title={title}
      className="target inline-flex shrink-0 items-center gap-1 text-accent underline-offset-2 hover:underline"
    >
      <CircleDot className="size-3.5" />
      {useTranslations('task')('issue', { number })}
    </a>
  );
}
