import { fails, isVerified } from './assessment';
import type { Receipt } from './receipt';
import type { Task } from './task';

type Proof = Pick<Receipt, 'state' | 'axes' | 'decision' | 'gaps' | 'checks' | 'findings' | 'evidence'>;

/** How well a task is proven, in one word. It never says more than the checks that are listed beneath it. */
export function verdictOf(receipt: Proof, task: Pick<Task, 'proof' | 'execution' | 'blocker'>) {
  if (receipt.state === 'completed') return completedVerdict(receipt);
  const { checks, evidence } = receipt;
  const { outcome } = receipt.axes;
  if (task.proof.checking === 'tree' && checks.length > 0) return 'checking';
  if (task.execution === 'running') return outcome === 'finding' ? 'fixing' : 'working';
  if (outcome === 'finding' && receipt.findings.length > 0) {
    const claim = evidence.find(({ source }) => source === 'claimed');
    const saysDone = claim?.kind === 'completion_claim' || (claim?.kind === 'check' && claim.status === 'passed');
    return saysDone && checks.some(fails) ? 'contradicted' : 'finding';
  }
  // A check still fails after a person resolved its finding by hand.
  if (checks.some(fails)) return 'failing';
  if (task.blocker !== null) return 'blocked';
  if (checks.some(({ status }) => status === 'stale')) return 'stale';
  if (isVerified(receipt)) return 'verified';
  if (outcome === 'reported') return 'reported';
  if (checks.length === 0) return 'unchecked';
  return checks.some(({ status }) => status === 'passed') ? 'partlyRun' : 'unrun';
}

/** The outcome stays the one that the gate gave, while checks can still be added, removed and run. */
function completedVerdict(receipt: Proof) {
  const { axes, decision, gaps, checks, findings } = receipt;
  if (decision?.kind === 'override') return 'overridden';
  if (gaps.includes('earlier_tree')) return 'earlier';
  if (findings.length > 0 || checks.some(fails)) return 'failedSince';
  if (axes.outcome === 'verified') return isVerified(receipt) ? 'verified' : 'verifiedEarlier';
  if (isVerified(receipt)) return 'passedSince';
  return decision ? 'signedOff' : 'reported';
}
