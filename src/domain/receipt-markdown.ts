import type { CheckStanding, Trend } from './assessment';
import { describeFinding, type Evidence } from './evidence';
import { gapText, type Receipt } from './receipt';
import { describeUsage } from './usage';

const trendText: Record<Trend, string> = {
  red_to_green: 'red → green',
  still_green: 'still green',
  newly_red: 'newly red',
  still_red: 'still red',
};

/** People's and agents' text stays text, on one line, wherever the Markdown is rendered. */
const escaped = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|~&#@]/g, '\\$&');

const count = (number: number, noun: string) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** A list that was cut says so. */
const withRest = (listed: string[], total: number) =>
  total > listed.length ? [...listed, `and ${(total - listed.length).toLocaleString('en')} more`] : listed;

function evidenceLine(entry: Evidence) {
  const source = [entry.source.replace('_', ' '), entry.by?.name].filter(Boolean).join(', ');
  return `${entry.at} (${source}) ${describeEvidence(entry)}`;
}

/** The receipt as a document. With `plain` it is for a terminal, and nothing is escaped. */
export function receiptMarkdown(receipt: Receipt, { plain = false } = {}) {
  const text = plain ? (value: string) => value.replace(/\s+/g, ' ') : escaped;
  const { axes, diff, decision, next_step: next } = receipt;
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? `## ${title}\n\n${lines.map((line) => `- ${text(line)}`).join('\n')}` : '';
  const isOutdated =
    axes.outcome === 'verified' && receipt.gaps.some((gap) => gap === 'verified_earlier' || gap === 'earlier_tree');
  const decided = decision && `${describeEvidence(decision)} (${decision.by?.name}, ${decision.by?.channel})`;
  return `${[
    `# ${text(receipt.title)}`,
    `Outcome: **${axes.outcome}**${isOutdated ? ' (at completion only)' : ''} · execution: ${axes.execution ?? 'not started'} · control: ${text(axes.control)}`,
    `${text(`${receipt.task_id}: ${receipt.state}, in ${receipt.step}`)}${receipt.tree ? `, at tree ${receipt.tree}` : ''}`,
    section('Goal', [receipt.goal]),
    section(
      'Change',
      diff
        ? [`${count(diff.files, 'file')}, +${diff.added} −${diff.removed}`, ...withRest(diff.paths, diff.files)]
        : [],
    ),
    section('Proof', [...receipt.checks.map(describeCheck), ...(decided ? [decided] : [])]),
    section('Open findings', receipt.findings.map(describeFinding)),
    section(
      'Gaps',
      receipt.gaps.map((gap) => gapText[gap]),
    ),
    section('Next step', next ? [`${next.text} (${next.owner})`] : []),
    section('Cost', [describeUsage(receipt.usage)]),
    section('Evidence', withRest(receipt.evidence.map(evidenceLine), receipt.evidence_total)),
  ]
    .filter(Boolean)
    .join('\n\n')}\n`;
}

function describeCheck({ check, status, result, trend }: CheckStanding) {
  const notes = [trend && trendText[trend], result?.source === 'external' && 'by CI'].filter(Boolean).join(', ');
  return `${check.name}: ${status}${notes && ` (${notes})`}. ${status === 'stale' ? '' : (result?.detail ?? '')}`.trim();
}

function describeEvidence(entry: Evidence): string {
  switch (entry.kind) {
    case 'check':
      return `${entry.name}: ${entry.status}${entry.changedDuring ? ', but files changed while it ran' : ''}`;
    case 'baseline':
      return `${entry.name} on the base commit: ${entry.status}`;
    case 'merge_check':
      return `${entry.name} on the merge result: ${entry.status}`;
    case 'change':
      return `${count(entry.change.files, 'file')} changed, in ${count(entry.change.commits.length, 'commit')}`;
    case 'artifact':
      return `Artifact ${entry.path}, SHA-256 ${entry.sha256}`;
    case 'section':
      return `Section ${entry.status.replace('_', ' ')}: ${entry.summary}`;
    case 'finding':
      return describeFinding({ ...entry, detail: '' });
    case 'check_removed':
      return `Removed the check ${entry.name}`;
    case 'sign_off':
      return 'Signed off';
    default:
      return `${textLabels[entry.kind]}: ${entry.text}`;
  }
}

const textLabels = {
  comment: 'Comment',
  completion_claim: 'Said to be complete',
  closure: 'Closed',
  override: 'Overridden',
  resolution: 'Resolved a finding',
};
