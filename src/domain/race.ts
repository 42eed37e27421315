import type { Change, Finding } from './evidence';
import type { RaceStatus } from './race-summary';
import type { Outcome } from './task';
import type { Verdict } from './verdict';

export const pickRules = ['person', 'best', 'first', 'ladder'] as const;
export type PickRule = (typeof pickRules)[number];

/** These tables are in English, for the CLI, the receipt and as that part of the English catalogue. */
export const raceStatusText: Record<RaceStatus, string> = {
  waiting: 'The race starts when the task does.',
  running: 'The race is on.',
  examining: 'Each entrant’s new tests are running on the others’ code.',
  ready: 'One entrant leads. Keep it, or another.',
  tie: 'It is a tie: the evidence cannot tell the leaders apart. A person decides.',
  none_verified: 'No entrant is verified. A person decides.',
  stopped: 'The race was stopped with its task.',
  decided: 'The race is decided.',
};

export const lossText = {
  could_not_start: 'Could not start',
  failed: 'Its turn failed',
  crashed: 'Its process ended',
  interrupted: 'Interrupted when the server stopped',
  out_of_quota: 'Out of quota',
  hung: 'Stopped after a long silence',
  budget: 'Stopped by the budget',
  stopped: 'Stopped',
  beaten: 'Stopped when another was kept',
  not_needed: 'Not needed',
} as const;
/** Why an entrant is out. */
export type Loss = keyof typeof lossText;

/** Why a race does not keep its leader by itself. */
export const doubtText = {
  unexamined: 'Some of the cross-examination could not run, so the ranking may mislead.',
  unshown:
    'No test shows that the leader does the task: none needs its change, and some of its rivals’ cannot load on it.',
  disputed: 'The leader fails a rival’s test, and leads with tests of its own that every rival mostly fails.',
} as const;
export type Doubt = keyof typeof doubtText;

export const rankingText =
  'Verified first, then the largest share of the rivals’ tests passed, then the lower cost, then the smaller diff.';

/** `waiting` is for its turn, and `queued` for a slot or its workspace. */
export type EntrantPhase = 'waiting' | 'queued' | 'working' | 'asking' | 'checking' | 'finished' | 'out';

export const phaseText: Record<Exclude<EntrantPhase, 'finished' | 'out'>, string> = {
  waiting: 'Waits for its turn',
  queued: 'Starting',
  working: 'Working',
  asking: 'Needs an answer',
  checking: 'Checking',
};

export const hasEnded = ({ phase }: { phase: EntrantPhase }) => phase === 'finished' || phase === 'out';
export const isUnderWay = (entrant: { phase: EntrantPhase }) => entrant.phase !== 'waiting' && !hasEnded(entrant);

/** One for the whole race. */
export interface RaceBudget {
  costUsd?: number;
  wallClockSeconds?: number;
}

/** What the race last saw of an entrant's task. It stands still once the race is decided. */
export interface EntrantFacts {
  phase: EntrantPhase;
  loss: Loss | null;
  /** What went wrong, in the words of the agent or of Taskproof. */
  problem: string | null;
  outcome: Outcome;
  verdict: Verdict;
  /** It finished, changed something, and passed every check without a finding. Only such an entrant wins by itself. */
  isVerified: boolean;
  /** Some test passes only with its change. */
  isShownByTests: boolean;
  /** Its new tests run on the others' code. */
  judges: boolean;
  findings: Pick<Finding, 'cause' | 'subject' | 'detail'>[];
  change: Pick<Change, 'files' | 'added' | 'removed'> | null;
  /** In US dollars. `cost` is null unless all of it is known, and `knownCost` is the part that is. */
  cost: number | null;
  knownCost: number;
  /** The start of its agent's last reply. */
  reply: string;
  beganAt: string | null;
  endedAt: string | null;
}

/** `unloaded`: the test could not load or run on that code, and so says nothing. */
export type RivalResult = 'passed' | 'failed' | 'unloaded';
export type RivalCounts = Record<RivalResult, number>;

export interface RivalTest {
  check: string;
  file: string | null;
  name: string;
  result: RivalResult;
  message?: string;
}

/** The new tests of one entrant, run on the code of another. */
export interface Examination {
  authorId: string;
  codeId: string;
  /** Null while it is due or running. */
  counts: RivalCounts | null;
  /** The first few, failures first. */
  tests: RivalTest[];
  /** Why it could not be made. It then counts no test. */
  problem: string | null;
}

export interface Entrant extends EntrantFacts {
  /** That of its own task. */
  id: string;
  /** The task that holds its chat and files: the race's, once it is kept. */
  taskId: string;
  agentId: string;
  /** Its agent, and what sets it apart from the others. */
  label: string;
  /** From 1, and the same for entrants that nothing tells apart. Null until it has ended, and if it never started. */
  rank: number | null;
  rivalTests: RivalCounts;
}

export interface Race {
  taskId: string;
  status: RaceStatus;
  pick: PickRule;
  winner: string | null;
  /** Set only with the status `ready`. */
  doubt: Doubt | null;
  /** The name of the person who kept the winner. Null if the race did. */
  keptBy: string | null;
  budget: RaceBudget;
  exhausted: keyof RaceBudget | null;
  /** In US dollars, and only as far as it is known. */
  knownCost: number;
  startedAt: string | null;
  decidedAt: string | null;
  /** Where every entrant starts, once the first has. */
  bases: { repository: string; commit: string }[];
  /** Without a sandbox, an agent can simply open its rivals' folders and branches. */
  isSandboxed: boolean;
  /** In the order in which they were entered. */
  entrants: Entrant[];
  examinations: Examination[];
}

export const hasWorked = ({ beganAt, loss }: Entrant) => beganAt !== null && loss !== 'could_not_start';

export const isCostWhole = ({ entrants }: Pick<Race, 'entrants'>) =>
  entrants.every((entrant) => !hasWorked(entrant) || entrant.cost !== null);
