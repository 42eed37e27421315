import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import type { TurnResult } from '@/domain/turn-result';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { toneWash } from '../kit/tone';
import { useHasRole } from '../shell/me';
import { isRefused } from '../task/is-refused';
import { showPanel } from '../task/shown-panel';
import { verdictLooks } from '../task/verdict-badge';
import { AcceptedFindingText, FindingText, OpenFinding } from './finding-item';
import { SendFailureButton, takesFixes } from './send-failure-button';
import { TestGroups } from './test-names';
import { useVerdictText } from './use-verdict-text';

/** What Taskproof found after a turn, under what the agent said about it. An earlier one is never green. */
export default function ResultCard({ task, result }: { task: Task; result: TurnResult }) {
  const t = useTranslations('resultCard');
  const { isCurrent, verdict, tests, unpassed, findings, accepted } = result;
  const { title, hint } = useVerdictText(result);
  const look = verdictLooks[verdict];
  const mayAct = useHasRole('member') && !task.archived;
  // The banner of a refused move has this button already.
  const maySend = mayAct && takesFixes(task) && !isRefused(task) && result.proof.findings > 0;
  return (
    <div className="py-1.5">
      <section
        aria-label={t(isCurrent ? 'label' : 'earlierLabel')}
        className={clsx(
          'overflow-hidden rounded-xl border',
          isCurrent ? 'bg-raised shadow-card' : 'border-muted/50 border-dashed',
          !isCurrent && look.tone === 'good' && 'grayscale',
        )}
      >
        <header className={clsx('flex items-start gap-2.5 px-3 py-2.5', isCurrent && toneWash[look.tone])}>
          <StatusIcon {...look} className="mt-0.5 pointer-coarse:mt-1" />
          <div aria-live={isCurrent ? 'polite' : undefined} className="min-w-0 flex-1">
            <h3 className="flex items-baseline justify-between gap-3 font-semibold">
              {title}
              {!isCurrent && <span className="shrink-0 font-normal text-muted text-xs">{t('earlier')}</span>}
            </h3>
            <p className="text-[13px] text-muted">{hint}</p>
          </div>
        </header>
        {verdict !== 'checking' && (
          <div
            className={clsx('flex flex-col gap-2.5 pr-3 pb-2.5 pl-9.5 text-[13px] empty:hidden', isCurrent && 'pt-2.5')}
          >
            {unpassed.map(({ id, name, detail }) => (
              <p key={id} className="wrap-anywhere text-muted">
                <span className="font-medium text-ink">{name}</span> {detail && `· ${detail}`}
              </p>
            ))}
            <TestGroups verdict={verdict} tests={tests} />
            {findings.map((finding) =>
              isCurrent ? (
                <OpenFinding key={finding.id} task={task} finding={finding} mayAct={mayAct} isCompact />
              ) : (
                <FindingText key={finding.id} finding={finding} under={verdict} />
              ),
            )}
            {accepted.map((finding) => (
              <AcceptedFindingText key={finding.id} finding={finding} />
            ))}
            {isCurrent && (
              <div className="flex flex-wrap gap-2">
                {maySend && <SendFailureButton task={task} />}
                <Button onClick={() => showPanel(task.id, 'proof')}>{t('details')}</Button>
              </div>
            )}
          </div>
        )}
      </section>
    </div>
  );
}
