import { type Assessment, fails, isVerified } from './assessment';
import type { GateReason } from './task';

export type GateAnswer =
  | { passes: true; outcome: 'verified' | 'reported' | 'finding'; basis: 'checks' | 'sign_off' | 'override' | 'change' }
  /** The reason `checks` is not a refusal: the gate cannot answer until the checks have run on the final files. */
  | { passes: false; reason: GateReason };

export interface GateFacts {
  assessment: Assessment;
  byPerson: boolean;
  overrides: boolean;
  /** The assessment is of the files as they are this moment, with every due check run. */
  isFresh: boolean;
  /** A turn has ended, and the files have not been read since. */
  hasUnseenWork: boolean;
  agentWorks: boolean;
  /** Taskproof saw a change or an artifact, and the project accepts that in place of a sign-off. */
  acceptedChange: boolean;
  /** The task changed nothing, so passing checks prove nothing about it. */
  isUntouched: boolean;
  /** Set if the project requires an approval of the task's files by someone other than its author. */
  approval?: 'given' | 'missing';
}

/** Whether a task may complete. An agent's word is never enough. */
export function judge(facts: GateFacts): GateAnswer {
  const answer = judgeProof(facts);
  if (!facts.approval || (!answer.passes && answer.reason !== 'sign_off')) return answer;
  // An approval is about certain files, so they must be read, and must have stopped changing.
  if (!facts.isFresh || facts.agentWorks) return { passes: false, reason: 'checks' };
  return facts.approval === 'given' ? answer : { passes: false, reason: 'review' };
}

function judgeProof(facts: GateFacts): GateAnswer {
  const { assessment, byPerson, isFresh, agentWorks } = facts;
  const { checks, findings } = assessment;
  const overrides = byPerson && facts.overrides;
  const dependsOnFiles = checks.length > 0 || !byPerson;
  const isFailing = findings.length > 0 || checks.some(fails);

  if (overrides && isFailing) return { passes: true, outcome: 'finding', basis: 'override' };
  if (!isFresh && (checks.length > 0 || facts.hasUnseenWork || (agentWorks && dependsOnFiles))) {
    return { passes: false, reason: 'checks' };
  }
  if (isFailing || (checks.length > 0 && !isVerified(assessment))) {
    return overrides ? { passes: true, outcome: 'reported', basis: 'override' } : { passes: false, reason: 'proof' };
  }
  if (!byPerson && (checks.length === 0 ? !facts.acceptedChange : facts.isUntouched))
    return { passes: false, reason: 'sign_off' };
  // An agent could ask again and again until a check that fails at random passes.
  if (!byPerson && checks.some(({ flaky }) => flaky)) return { passes: false, reason: 'sign_off' };
  // The files can still change during a turn, so wait until the agent has finished.
  if (agentWorks && dependsOnFiles) return { passes: false, reason: 'checks' };
  if (checks.length > 0) return { passes: true, outcome: 'verified', basis: 'checks' };
  return { passes: true, outcome: 'reported', basis: byPerson ? 'sign_off' : 'change' };
}
