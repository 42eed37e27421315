import { quote } from 'shlex';
import { subjectOf } from '@/domain/check';
import { hasSomethingToAccept, missingTestsText, type Proposal } from '@/domain/proposal';
import type { Repository } from '@/domain/repository';

const LABEL_WIDTH = 10;

const labelled = (label: string, command: string) =>
  `  ${label}`.padEnd(LABEL_WIDTH) + command.replaceAll('\n', `\n${' '.repeat(LABEL_WIDTH)}`);

export const describeCommands = ({ setupCommand, checks }: Pick<Proposal, 'setupCommand' | 'checks'>) => [
  ...(setupCommand === null ? [] : [labelled('set-up', setupCommand)]),
  ...checks.map((check) => labelled('check', subjectOf(check))),
];

/** Paragraphs on what the repository lacks, each with the command that adds it. */
export function describeOffers({ path, checksIn }: Repository, proposal: Proposal) {
  const repo = `taskproof repo ${quote(path)}`;
  const paragraphs = proposal.unreadable.map((file) => [`${file.path} could not be read: ${file.reason}`]);
  if (hasSomethingToAccept(proposal)) {
    paragraphs.push([
      'Proposed from its committed files:',
      ...describeCommands(proposal),
      `Nothing runs until you accept: ${repo} --accept`,
    ]);
  }
  if (proposal.missingTests.length > 0 && proposal.unreadable.length === 0) {
    paragraphs.push([
      'No tests were found.',
      ...proposal.missingTests.map((kind) => missingTestsText[kind]),
      `If a command already tests it: taskproof check add --repo ${quote(path)} -- COMMAND`,
    ]);
  }
  if (checksIn === 'workspace') {
    paragraphs.push([
      'Its checks run in the agent’s workspace, where files that git ignores can fake a pass.',
      `To run them in a clean checkout: ${repo} --checks-in clean${proposal.setupCommand === null ? '' : ' --accept'}`,
    ]);
  }
  return paragraphs.map((lines) => lines.join('\n'));
}
