import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { NodeTurn, RunNode } from '@/domain/run';
import { FoldedText } from '../kit/folded-text';
import { LogView } from '../kit/log-view';
import { Facts } from './facts';
import { useDuration } from './use-duration';

export function NodeDetails({ node: { definition, turns, reason, unreviewed, resultFile } }: { node: RunNode }) {
  const t = useTranslations('node');
  const duration = useDuration();
  return (
    <div className="mx-2.5 mb-2.5 rounded-lg bg-wash p-3 md:ml-8">
      <Facts
        facts={[
          [t('prompt'), <FoldedText key="prompt" text={definition.prompt} maxLines={6} />],
          [t('plannedChecks'), definition.checks.map(({ name }) => name).join(', ')],
          [t('limit'), duration(definition.maxRunSeconds)],
          ...turns.map((turn): [string, ReactNode] => [
            t('turn', { turn: turn.turn }),
            <Turn key={turn.turn} turn={turn} />,
          ]),
          [t('accepted'), unreviewed ? t('unreviewedHint') : reason],
          [
            t('file'),
            resultFile && (
              <code key="file" className="text-xs">
                {resultFile}
              </code>
            ),
          ],
        ]}
      />
    </div>
  );
}

function Turn({ turn: { turn, status, error, checks } }: { turn: NodeTurn }) {
  const t = useTranslations('node');
  const notes = [t(`turnStatus.${status}`), checks && t(checks.passed ? 'checks.passed' : 'checks.failed'), error];
  return (
    <div className="flex flex-col gap-1.5">
      {notes.filter(Boolean).join(' · ')}
      {checks?.passed === false && <LogView label={t('report', { turn })} text={checks.report} />}
    </div>
  );
}
