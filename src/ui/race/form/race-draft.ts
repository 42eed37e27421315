import type { ChosenSettings } from '@/domain/agent-options';
import type { PickRule } from '@/domain/race';

export interface RivalDraft {
  key: number;
  agentId: string;
  settings: ChosenSettings;
}

/** The part of New task's draft that makes it a race. Without rivals it is an ordinary task. */
export const raceFields = {
  rivals: [] as RivalDraft[],
  pick: 'person' as PickRule,
  budgetDollars: '',
  budgetMinutes: '',
};
export type RaceDraft = typeof raceFields;

export function raceInput({ rivals, pick, budgetDollars, budgetMinutes }: RaceDraft) {
  if (rivals.length === 0) return undefined;
  return {
    rivals: rivals.map(({ agentId, settings }) => ({ agentId, settings })),
    pick,
    budget: {
      costUsd: budgetDollars ? Number(budgetDollars) : undefined,
      wallClockSeconds: budgetMinutes ? Number(budgetMinutes) * 60 : undefined,
    },
  };
}
