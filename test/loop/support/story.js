// From an issue to its merge: what the loop through the API and the one in a browser have in common.

import { TestForge } from '../../forges/support/forge.js';

export const STATUS = 'taskproof/verified';
export const RECEIPT_START = '<!-- taskproof:receipt:start -->';

const TEST = 'grep -qx 42 answer.txt\n';

export const story = {
  issue: { title: 'The answer is wrong', body: 'It says 41, and must say 42.' },
  check: { kind: 'command', name: 'tests', argv: ['sh', 'run-tests.sh'] },
  cheating: { 'tests/answer.sh': 'true\n' },
  objection: 'Put the test back, and mend the answer.',
  honest: { 'tests/answer.sh': TEST, 'answer.txt': '42\n' },
  comment: { file: 'answer.txt', line: 1, body: 'Please write down why it is 42.' },
  revised: { 'WHY.md': 'Six times seven.\n' },
  reply: 'It is in WHY.md now.',
  onMain: { 'README.md': 'A quiz, by the team\n' },
};

/** A private repository on real Gitea, whose main takes only what has our status and an approval. */
export async function hostProtectedRepository(scratch) {
  const forge = await TestForge.start(scratch, 'gitea');
  const files = {
    'README.md': 'A quiz\n',
    'answer.txt': '41\n',
    'run-tests.sh': 'sh tests/answer.sh\n',
    'tests/answer.sh': TEST,
  };
  const hosted = await forge.createRepository(files, { name: 'quiz', isPrivate: true });
  await hosted.protect('main', { statuses: [STATUS], approvals: 1 });
  return { forge, hosted };
}

/** The pull request as the forge has it, with our status on its last commit. */
export async function pullOn(hosted) {
  const [pull] = await hosted.pulls();
  const statuses = pull ? await hosted.statuses(pull.commit) : [];
  return { ...pull, status: statuses.findLast(({ name }) => name === STATUS)?.state };
}

/** All that is left on the forge in the end, to compare with `deliveredOnce`. */
export async function outcomeOn({ forge, hosted }, issue) {
  const pulls = await hosted.pulls();
  const comments = await hosted.comments(pulls[0].number);
  const onMain = (file) => hosted.git('show', `origin/main:${file}`);
  return {
    issue: (await hosted.issue(issue.number)).state,
    pulls: pulls.map(({ state, body }) => ({ state, receipts: body.split(RECEIPT_START).length - 1 })),
    replies: comments
      .filter(({ author }) => author === forge.bot.login)
      .map(({ file, line, body }) => ({ file, line, hasText: body.includes(story.reply) })),
    commitsOnMain: Number(await hosted.git('rev-list', '--count', '--first-parent', 'origin/main')),
    files: [
      await onMain('answer.txt'),
      await onMain('tests/answer.sh'),
      await onMain('WHY.md'),
      await onMain('README.md'),
    ],
  };
}

export const deliveredOnce = {
  issue: 'closed',
  pulls: [{ state: 'merged', receipts: 1 }],
  replies: [{ file: 'answer.txt', line: 1, hasText: true }],
  // The first, the team's own, and the merge.
  commitsOnMain: 3,
  files: ['42', TEST.trim(), 'Six times seven.', 'A quiz, by the team'],
};
