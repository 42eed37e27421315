import { holdText, type Task } from '@/domain/task';

/** What an agent is told after it has asked to complete a task. */
export function completionAnswer(
  { state, outcome, pendingMove, proof, awaitsSlot, entrantOfId }: Task,
  failures: string | null,
  needsApproval: boolean,
) {
  if (entrantOfId)
    return { verdict: 'pending', reason: 'End your turn. The checks then run on the files as you leave them.' };
  if (state === 'completed') return { verdict: 'completed', reason: `The task is completed, as ${outcome}.` };
  if (awaitsSlot)
    return { verdict: 'pending', reason: 'The last step is full. The task is checked again once it has room.' };
  if (pendingMove?.reason !== 'checks')
    return { verdict: 'refused', reason: failures ?? holdText[pendingMove?.reason ?? 'proof'] };
  if (needsApproval && proof.checking !== 'tree')
    return { verdict: 'pending', reason: `${holdText.review} End your turn.` };
  const now = proof.checking === 'tree' ? 'The checks are still running.' : 'The gate passes now.';
  return {
    verdict: 'pending',
    reason: `${now} The task completes when your turn ends, if it passes on the files as you leave them.`,
  };
}
