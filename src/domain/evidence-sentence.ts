import type { CheckResult } from './check';
import { counted } from './counted';
import { describeFinding, type Evidence } from './evidence';

export const resultText: Record<CheckResult, string> = { passed: 'passed', failed: 'failed', error: 'could not run' };

const textLabels = {
  comment: 'Comment',
  completion_claim: 'Said to be complete',
  closure: 'Closed',
  override: 'Overridden',
  resolution: 'Accepted a finding',
};

const reviewLabels = { approved: 'Approved', changes_requested: 'Asked for changes' };

/** One piece of evidence, in English. */
export function describeEvidence(entry: Evidence): string {
  switch (entry.kind) {
    case 'check':
      return `${entry.name}: ${resultText[entry.status]}${entry.changedDuring ? ', but files changed while it ran' : ''}`;
    case 'baseline':
      return `${entry.name} on the base commit: ${resultText[entry.status]}`;
    case 'merge_check':
      return `${entry.name} on the merge result: ${resultText[entry.status]}`;
    case 'change':
      return `${counted(entry.change.files, 'file')} changed, in ${counted(entry.change.commits.length, 'commit')}`;
    case 'artifact':
      return `Artifact ${entry.path}, SHA-256 ${entry.sha256}`;
    case 'section':
      return `Section ${entry.status.replace('_', ' ')}: ${entry.summary}`;
    case 'finding':
      return describeFinding({ ...entry, detail: '' });
    case 'check_removed':
      return `Removed the check ${entry.name}`;
    case 'review':
      return [reviewLabels[entry.decision], entry.text].filter(Boolean).join(': ');
    case 'sign_off':
      return 'Signed off';
    default:
      return [textLabels[entry.kind], entry.text].filter(Boolean).join(': ');
  }
}
