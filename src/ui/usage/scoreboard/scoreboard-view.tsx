import { Trophy } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { AgentScore } from '@/domain/scoreboard';
import { EmptyState, QueryFallback } from '../../kit/feedback';
import { Card } from '../card';
import { useScoreboard } from '../use-reports';
import { Method } from './method';
import { AgentRow, RepositoryRow, ScoreTable } from './score-table';
import { ScoreTotals } from './score-totals';

const keyOf = ({ agentId, model }: AgentScore) => `${agentId} ${model}`;

export function ScoreboardView({ from }: { from: string | undefined }) {
  const t = useTranslations('scoreboard');
  const usageText = useTranslations('usage');
  const query = useScoreboard(from);
  if (query.error || !query.data) return <QueryFallback query={query} />;
  const { total, byAgent, byRepository } = query.data;
  if (byAgent.length === 0) return <EmptyState icon={Trophy} title={t('emptyTitle')} hint={t('emptyHint')} />;

  return (
    <>
      <ScoreTotals total={total} />
      <Card title={t('byAgent')}>
        <ScoreTable subject={t('agent')}>
          <tbody>
            {byAgent.map((score) => (
              <AgentRow key={keyOf(score)} score={score} />
            ))}
          </tbody>
        </ScoreTable>
      </Card>
      <Card title={usageText('byRepository')}>
        <ScoreTable subject={t('repository')}>
          {byRepository.map((repository) => (
            <tbody key={repository.key}>
              <RepositoryRow name={repository.label || usageText('noRepository')} score={repository} />
              {repository.byAgent.map((score) => (
                <AgentRow key={keyOf(score)} score={score} isNested />
              ))}
            </tbody>
          ))}
        </ScoreTable>
      </Card>
      <Method />
    </>
  );
}
