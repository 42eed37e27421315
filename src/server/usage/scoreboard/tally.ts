import type { DoneResult } from '@/domain/done-results';
import { groupBy } from '@/domain/group-by';
import { type AgentScore, likelyRange, type Score, type Scoreboard } from '@/domain/scoreboard';
import { meanCost } from '../mean-cost';
import type { TaskGroup } from '../task-group';
import type { UsageLine } from '../usage-lines';
import type { AgentAndModel } from './session-agents';

/** One "done" that got a result. */
export interface ScoredDone {
  by: AgentAndModel;
  repository: TaskGroup;
  result: DoneResult;
  isFirstTry: boolean;
  /** All that the task cost, if it is verified and this was its last "done". */
  verifiedTaskLines: UsageLine[] | null;
}

export function tally(dones: ScoredDone[]): Scoreboard {
  const byRepository = [...groupBy(dones, ({ repository }) => repository.key).values()]
    .map((own) => ({ ...own[0].repository, ...scoreOf(own), byAgent: scoreAgents(own) }))
    .sort((a, b) => b.contradicted.of - a.contradicted.of || a.label.localeCompare(b.label));
  return { total: scoreOf(dones), byAgent: scoreAgents(dones), byRepository };
}

/** Ordered by the low end of the likely range, so that one lucky task does not lead a long good record. */
function scoreAgents(dones: ScoredDone[]): AgentScore[] {
  return [...groupBy(dones, ({ by }) => `${by.agentId} ${by.model ?? ''}`).values()]
    .map((own) => ({ ...own[0].by, ...scoreOf(own) }))
    .sort(
      (a, b) =>
        likelyRange(b.firstTry).low - likelyRange(a.firstTry).low ||
        `${a.agent} ${a.model}`.localeCompare(`${b.agent} ${b.model}`),
    );
}

function scoreOf(dones: ScoredDone[]): Score {
  const rateOf = (cases: ScoredDone[], wanted: DoneResult) => ({
    count: cases.filter(({ result }) => result === wanted).length,
    of: cases.length,
  });
  const firstTries = dones.filter(({ isFirstTry }) => isFirstTry);
  return {
    firstTry: rateOf(firstTries, 'verified'),
    contradicted: rateOf(dones, 'contradicted'),
    verified: meanCost(dones.map(({ verifiedTaskLines }) => verifiedTaskLines).filter((lines) => lines !== null)),
  };
}
