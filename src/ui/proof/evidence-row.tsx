import clsx from 'clsx';
import { ChevronRight, Eye, MessageSquareQuote, PenLine, Server, Webhook, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Evidence, type Source, shownSource } from '@/domain/evidence';
import { Badge, StatusIcon } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { toneText } from '../kit/tone';
import { checkLooks } from './check-looks';
import { LineCounts } from './line-counts';
import { hasDetails, RunDetails } from './run-details';
import { useEvidenceText } from './use-evidence-text';

const SHORT_NOTE_CHARACTERS = 160;

/** A claim's mark is an uncoloured outline, even for a pass, so that it never looks like proof. */
const sources = {
  claimed: { icon: MessageSquareQuote, mark: 'border border-muted border-dashed text-muted' },
  hook: { icon: Webhook, mark: 'border border-muted text-muted' },
  observed: { icon: Eye, mark: 'bg-accent-wash text-accent' },
  external: { icon: Server, mark: 'bg-accent-wash text-accent' },
  signed_off: { icon: PenLine, mark: 'bg-wash text-ink' },
} satisfies Record<Source, object>;

export function EvidenceRow({
  taskId,
  entry,
  isContradicted,
}: {
  taskId: string;
  entry: Evidence;
  isContradicted: boolean;
}) {
  const t = useTranslations('evidence');
  const [isOpen, setIsOpen] = useState(false);
  const { source, by, at } = entry;
  const { headline, note = '' } = useEvidenceText(entry);
  const { icon: Icon, mark } = sources[source];
  const run = entry.kind === 'check' || entry.kind === 'baseline' || entry.kind === 'merge_check' ? entry : null;
  const result = run && source !== 'claimed' && checkLooks[run.status];
  const isLong = note.length > SHORT_NOTE_CHARACTERS;
  const opens = isLong || (run !== null && hasDetails(run));
  const summary = (
    <>
      <span className="flex items-start gap-1.5">
        {result && <StatusIcon {...result} className="mt-0.5 pointer-coarse:mt-1" />}
        <span
          className={clsx('wrap-anywhere font-medium', result && entry.kind !== 'baseline' && toneText[result.tone])}
        >
          {headline} {entry.kind === 'change' && entry.change.files > 0 && <LineCounts change={entry.change} />}
        </span>
        {opens && (
          <ChevronRight className={clsx('mt-1 size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
        )}
        <TimeAgo at={at} className="ml-auto shrink-0 pt-0.5 pl-2 text-muted text-xs" />
      </span>
      <span
        className={clsx(
          'wrap-anywhere whitespace-pre-wrap text-muted text-xs',
          isLong && !isOpen ? 'line-clamp-2' : 'block',
        )}
      >
        <span className="font-medium text-ink">{t(`source.${shownSource(entry)}`)}</span>
        {` · ${by ? t('by', { name: by.name, channel: by.channel ?? 'browser' }) : t('taskproof')}`}
        {note && ` · ${note}`}
      </span>
    </>
  );
  return (
    <li className="group flex animate-appear gap-3">
      <div className="flex flex-col items-center">
        <span className={clsx('grid size-6.5 shrink-0 place-items-center rounded-full', mark)}>
          <Icon className="size-3.5" />
        </span>
        <span className="w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1.5 pt-0.5 pb-3 group-last:pb-0">
        {opens ? (
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => setIsOpen(!isOpen)}
            className="target rounded-md text-left"
          >
            {summary}
          </button>
        ) : (
          <div>{summary}</div>
        )}
        {isContradicted && (
          <div className="flex">
            <Badge icon={X} tone="bad">
              {t('contradicted')}
            </Badge>
          </div>
        )}
        {isOpen && run && <RunDetails taskId={taskId} run={run} />}
      </div>
    </li>
  );
}
