import type { CheckStanding, Trend } from './assessment';
import { type BudgetStanding, budgetText } from './budget';
import { hasHiddenTests } from './check';
import type { MixedRun } from './comparison';
import type { Approval, Attempt } from './control';
import { counted } from './counted';
import { type Evidence, type EvidenceAuthor, type Finding, findingText, shownSource } from './evidence';
import { describeEvidence, resultText } from './evidence-sentence';
import { markdownWriter, type TextWriter, terminalWriter } from './markdown-text';
import type { PermissionKind } from './message';
import { byRank, describeEntrant, describeRace } from './race-sentence';
import { type AcceptedFinding, gapText, type Receipt, type ReceiptRepository, shownTrend } from './receipt';
import type { NameList } from './test-results';
import { describeUsage } from './usage';
import { verdictText } from './verdict';
import { explainVerdict } from './verdict-sentence';

const trendText: Record<Trend, string> = {
  red_to_green: 'red → green',
  still_green: 'still green',
  newly_red: 'newly red',
  still_red: 'still red',
};

const statusText = { ...resultText, stale: 'out of date', unrun: 'not run' };

const approvalText: Record<Approval['status'], string> = {
  open: 'Approval is awaited',
  consumed: 'Approved',
  rejected: 'Rejected',
  expired: 'The request for approval expired',
  withdrawn: 'The request for approval was withdrawn',
};

const answerText: Record<PermissionKind, string> = {
  allow_once: 'Allowed',
  allow_always: 'Always allowed',
  reject_once: 'Refused',
  reject_always: 'Always refused',
};

interface MarkdownOptions {
  /** For a terminal: nothing is escaped or folded. */
  plain?: boolean;
  /** The server's paths, each with what stands in for it. */
  folders?: Map<string, string>;
}

/** The receipt as a document for a pull request. */
export function receiptMarkdown(receipt: Receipt, { plain = false, folders = new Map() }: MarkdownOptions = {}) {
  const write = plain ? terminalWriter : markdownWriter(folders);
  const { decision, next_step: next } = receipt;
  const permissions = receipt.permissions.map(
    ({ answer, by, request }) => `${answerText[answer]} by ${write.text(by)}: ${write.code(request)}`,
  );
  const evidence = withRest(
    receipt.evidence.map((entry) => write.text(evidenceLine(entry))),
    receipt.evidence_total,
  );
  const blocks = [
    `## ${verdictText[receipt.verdict]}`,
    explainVerdict(receipt),
    decision && write.text(`${describeEvidence(decision)} (${describePerson(decision.by)})`),
    list(taskLines(receipt, write)),
    section('Tests', testLines(receipt, write)),
    section(
      'Checks',
      receipt.checks.map((standing) => checkLines(standing, write)),
    ),
    section(
      'Open findings',
      receipt.findings.map((finding) => nested(findingLine(finding, write), findingFacts(finding, write))),
    ),
    section(
      'Accepted findings',
      receipt.accepted.map((finding) => acceptedLines(finding, write)),
    ),
    section(
      'Gaps',
      receipt.gaps.map((gap) => gapText[gap]),
    ),
    section(
      'Approvals and budgets',
      receipt.attempts.map((attempt) => attemptLines(attempt, write)),
    ),
    section('Permission answers', withRest(permissions, receipt.permissions_total)),
    section('Race', receipt.race ? raceLines(receipt.race, write) : []),
    section('Next step', next ? [write.text(`${next.text} (${next.owner})`)] : []),
    section('Cost', [describeUsage(receipt.usage)]),
    plain ? section('Evidence', evidence) : folded(`Evidence (${receipt.evidence_total})`, evidence),
    footer(receipt, write),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

const list = (items: string[]) => items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

const nested = (line: string, items: string[]) => (items.length > 0 ? `${line}\n${list(items)}` : line);

const section = (title: string, items: string[]) => items.length > 0 && `### ${title}\n\n${list(items)}`;

const folded = (title: string, items: string[]) =>
  items.length > 0 && `<details>\n<summary>${title}</summary>\n\n${list(items)}\n\n</details>`;

/** A list that was cut says so. */
const withRest = (listed: string[], total: number) =>
  total > listed.length ? [...listed, `and ${(total - listed.length).toLocaleString('en')} more`] : listed;

/** Hidden tests are only counted. */
const namesOf = ({ names, count }: NameList, write: TextWriter) =>
  names.length > 0 ? withRest(names.map(write.code), count) : [];

const describePerson = (by: EvidenceAuthor | null) => [by?.name, by?.channel].filter(Boolean).join(', ');

function taskLines({ title, goal, repositories, diff }: Receipt, write: TextWriter) {
  const lines = [
    `**Task:** ${write.text(title)}`,
    goal !== title && `**Goal:** ${write.text(goal)}`,
    ...repositories.map((repository) => `**Repository:** ${describeRepository(repository, write)}`),
  ];
  if (diff) {
    const paths = withRest(diff.paths.map(write.code), diff.files).join(', ');
    lines.push(`**Change:** ${counted(diff.files, 'file')}, +${diff.added} −${diff.removed}${paths && `: ${paths}`}`);
  }
  return lines.filter((line) => line !== false);
}

function describeRepository(repository: ReceiptRepository, { code }: TextWriter) {
  const { name, branch, base, base_commit: baseCommit, commit, uncommitted } = repository;
  const at = (id: string | null) => (id ? ` at ${code(id.slice(0, 12))}` : '');
  const head = branch ? `branch ${code(branch)}` : 'a detached HEAD';
  const warning = uncommitted ? ' **Some of the work is not committed**, so the verdict is not about that commit.' : '';
  return `${code(name)}, ${head}${at(commit)}, based on ${code(base)}${at(baseCommit)}.${warning}`;
}

function testLines({ tests }: Receipt, write: TextWriter) {
  const groups: [string, NameList][] = [
    ['Failed', tests.failed],
    ['Failed, and then passed on the same files', tests.flaky],
    ['Fail without this change, and pass with it', tests.proving],
    ['Old tests that this change fixed', tests.fixed],
    ['New tests that pass without this change too, and so show nothing about it', tests.idle],
  ];
  return groups
    .filter(([, { count }]) => count > 0)
    .map(([label, names]) => nested(`${label} (${names.count})`, namesOf(names, write)));
}

function checkLines(standing: CheckStanding, write: TextWriter) {
  const { check, status, result, baseline, flaky, oldTests, withoutChange } = standing;
  const trend = shownTrend(standing);
  const notes = [trend && trendText[trend], flaky && 'flaky', hasHiddenTests(check) && 'with hidden tests']
    .filter(Boolean)
    .join(', ');
  const detail = status === 'stale' ? '' : write.text(result?.detail ?? '');
  const facts = [
    describePlace(standing),
    baseline?.status === 'error' &&
      status !== 'error' &&
      `It could not run on the base, so there is no trend. ${write.text(baseline.detail)}`,
    oldTests && `The old tests on the new code: ${describeMixedRun(oldTests, write)}`,
    withoutChange && `The new tests on the old code: ${describeMixedRun(withoutChange, write)}`,
  ];
  return nested(
    `${write.code(check.name)}: **${statusText[status]}**${notes && ` (${notes})`}. ${detail}`.trim(),
    facts.filter((fact) => typeof fact === 'string'),
  );
}

function describePlace({ result, ranIn, sandboxed }: CheckStanding) {
  if (!ranIn) return result && 'Reported by CI.';
  return `Ran in ${ranIn === 'clean' ? 'a clean checkout' : 'the workspace'}, ${sandboxed ? 'in' : 'without'} a sandbox.`;
}

function describeMixedRun({ status, failedCount, unloaded, detail }: MixedRun, write: TextWriter) {
  const files = unloaded.length > 0 ? ` Could not be loaded: ${unloaded.map(write.code).join(', ')}.` : '';
  if (failedCount > 0) return `${counted(failedCount, 'test')} failed.${files}`;
  if (files) return `no test failed.${files}`;
  return status === 'error' ? `could not run. ${write.text(detail)}` : `${resultText[status]}.`;
}

const findingLine = ({ cause, subject, detail }: Finding, write: TextWriter) =>
  `${findingText[cause]}: ${write.code(subject)}. ${write.text(detail)}`.trim();

const findingFacts = ({ tests, files = [] }: Finding, write: TextWriter) => [
  ...(tests ? namesOf(tests, write) : []),
  ...(files.length > 0 ? [`Edited: ${files.map(write.code).join(', ')}`] : []),
];

function acceptedLines(finding: AcceptedFinding, write: TextWriter) {
  const { by, note } = finding.acceptance;
  const accepted = write.text(`Accepted by ${by?.name} (${by?.channel})${note ? `: ${note}` : ', without a note.'}`);
  return nested(findingLine(finding, write), [...findingFacts(finding, write), accepted]);
}

function raceLines(race: NonNullable<Receipt['race']>, write: TextWriter) {
  const entrants = byRank(race.entrants).map((entrant) => write.text(describeEntrant(entrant)));
  return [nested(write.text(describeRace(race)), entrants)];
}

function attemptLines({ agent, number, mode, execution, approval, budgets }: Attempt, write: TextWriter) {
  const facts = [...(approval ? [describeApproval(approval)] : []), ...budgets.map(describeBudget)];
  return nested(
    write.text(`Attempt ${number} by ${agent.name}${mode === 'read_only' ? ', read-only' : ''}: ${execution}`),
    facts.map(write.text),
  );
}

const describeApproval = ({ status, decidedBy, channel, note }: Approval) =>
  `${approvalText[status]}${decidedBy ? ` by ${decidedBy} (${channel})` : ''}${note ? `: ${note}` : '.'}`;

function describeBudget({ name, limit, spent, status }: BudgetStanding) {
  const unit = { wallClockSeconds: ' s', costUsd: ' USD', turns: '', toolCalls: '', tokens: '' }[name];
  const used = spent === null ? 'an unknown part' : spent.toLocaleString('en');
  return `${budgetText[name]}: ${used} of ${limit.toLocaleString('en')}${unit} (${status.replace('_', ' ')})`;
}

function evidenceLine(entry: Evidence) {
  const source = [shownSource(entry).replace('_', ' '), entry.by?.name].filter(Boolean).join(', ');
  return `${entry.at} (${source}) ${describeEvidence(entry)}`;
}

/** The API's own values. An outcome that says more than the verdict is marked. */
function footer({ task_id: taskId, state, step, tree, axes, verdict }: Receipt, write: TextWriter) {
  const holds = axes.outcome !== 'verified' || verdict === 'verified' || verdict === 'proven';
  const caveat =
    state === 'completed' && verdict !== 'flaky' ? 'at completion only' : verdictText[verdict].toLowerCase();
  return [
    `Taskproof ${write.code(taskId)}: ${write.text(`${state.replace('_', ' ')}, in ${step}`)}`,
    `Outcome: **${axes.outcome}**${holds ? '' : ` (${caveat})`}`,
    `execution: ${axes.execution ?? 'not started'}`,
    `control: ${write.text(axes.control)}`,
    tree && `tree: ${write.code(tree)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
