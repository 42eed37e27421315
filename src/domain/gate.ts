import { type Assessment, fails, isVerified } from './assessment';

export type Verdict =
  | { passes: true; outcome: 'verified' | 'reported' | 'finding'; basis: 'checks' | 'sign_off' | 'override' | 'change' }
  /** `checks` is no refusal: the gate cannot answer yet. */
  | { passes: false; reason: 'checks' | 'proof' | 'sign_off' };

export interface Grounds {
  assessment: Assessment;
  byPerson: boolean;
  overrides: boolean;
  /** The assessment is of the files as they are this moment, with every due check run. */
  isFresh: boolean;
  /** A turn has ended, and what it changed has not been looked at yet. */
  hasUnseenWork: boolean;
  agentWorks: boolean;
  /** Taskproof saw a change or an artifact, and the project accepts that in place of a sign-off. */
  acceptedChange: boolean;
  /** Nothing was done that the checks could be a proof of: they would pass without this task. */
  isUntouched: boolean;
}

/** Whether a task may complete. An agent's word is never enough. */
export function judge(grounds: Grounds): Verdict {
  const { assessment, byPerson, isFresh, agentWorks } = grounds;
  const { checks, findings } = assessment;
  const overrides = byPerson && grounds.overrides;
  const restsOnFiles = checks.length > 0 || !byPerson;
  const isFailing = findings.length > 0 || checks.some(fails);

  if (overrides && isFailing) return { passes: true, outcome: 'finding', basis: 'override' };
  if (!isFresh && (checks.length > 0 || grounds.hasUnseenWork || (agentWorks && restsOnFiles))) {
    return { passes: false, reason: 'checks' };
  }
  if (isFailing || (checks.length > 0 && !isVerified(assessment))) {
    return overrides ? { passes: true, outcome: 'reported', basis: 'override' } : { passes: false, reason: 'proof' };
  }
  if (!byPerson && (checks.length === 0 ? !grounds.acceptedChange : grounds.isUntouched))
    return { passes: false, reason: 'sign_off' };
  // What an agent leaves behind counts, not what it shows in the middle of its turn.
  if (agentWorks && restsOnFiles) return { passes: false, reason: 'checks' };
  if (checks.length > 0) return { passes: true, outcome: 'verified', basis: 'checks' };
  return { passes: true, outcome: 'reported', basis: byPerson ? 'sign_off' : 'change' };
}
