import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isVerifiedVerdict } from '@/domain/verdict';
import { writeFiles } from '../../../support/scratch.js';
import { filesIn } from '../kept-work.js';
import { randomFor } from '../random.js';
import { Feature } from './feature.js';

const BUG = 'bug';

// Each leaves a child behind that never ends by itself.
const SET_UP = `sleep 3600 >/dev/null 2>&1 &
mkdir -p installed; : > installed/packages; sleep 0.3; cat packages/*/package.json > installed/packages`;
const CHECK = `sleep 3600 >/dev/null 2>&1 &
count=0 status=0
report() {
  count=$((count + 1)) name=$1; shift
  if "$@"; then echo "ok $count - $name"; else echo "not ok $count - $name"; status=1; fi
}
echo 'TAP version 13'
report 'the set-up is whole, and is for these files' test "$(cat packages/*/package.json)" = "$(cat installed/packages)"
report 'no other run has been here' test ! -e installed/used
touch installed/used
sleep 0.2
report 'no bug' test ! -e ${BUG}
for test in tests/*; do report "$test" test -e "$(cat "$test")"; done
echo "1..$count"
exit $status
`;

const FILES = {
  '.gitignore': 'installed\n',
  'README.txt': 'hello\n',
  'check.sh': CHECK,
  'packages/first/package.json': '{ "name": "first" }\n',
  'tests/readme': 'README.txt',
};

/** The tests that must fail on a tree or commit, worked out from git alone. */
export async function failuresIn(repository, tree) {
  const files = await filesIn(repository, tree);
  const added = files.filter((file) => file.startsWith('tests/') && file !== 'tests/readme');
  const unmet = added.filter((test) => !files.includes(`${test.replace('tests/', '')}.txt`));
  return [...(files.includes(BUG) ? ['no bug'] : []), ...unmet];
}

/**
 * Turns bring in bugs and mend them, and add tests and dependencies. The check also fails in a checkout whose set-up was
 * cut off, was made for other dependencies, or was not reset. So each result can be compared with the right one.
 */
export class CleanChecks extends Feature {
  acts = { 'move the base': (person) => this.moveBase(person.mark()) };
  moving = Promise.resolve();

  async furnish() {
    const { world } = this;
    world.files = FILES;
    world.repositorySettings.setupCommand = SET_UP;
    world.check = { kind: 'command', name: 'tests', argv: ['sh', 'check.sh'] };
  }

  writeInTurn(folder, mark) {
    const random = randomFor(`the work of ${mark}`);
    if (this.world.mayErr(mark) && random.below(3) === 0) writeFiles(folder, { [BUG]: '' });
    else rmSync(join(folder, BUG), { force: true });
    if (random.below(4) === 0) writeFiles(folder, { [`tests/${mark}`]: `${mark}.txt` });
    if (random.below(6) === 0) writeFiles(folder, { [`packages/${mark}/package.json`]: `{ "name": "${mark}" }\n` });
  }

  /** Later tasks then need a baseline of their own. */
  moveBase(mark) {
    this.world.tally('move the base');
    this.moving = this.moving.then(() => this.world.commitToBase({ [`${mark}.md`]: mark }));
    return this.moving;
  }

  async verify() {
    for (const task of this.world.tasks) {
      const receipt = await this.world.api.proof.receipt.query({ ...task.ref, limit: 100 });
      await this.resultsAreRight(receipt);
      await this.verdictIsRight(receipt, task);
    }
  }

  async resultsAreRight({ title, evidence }) {
    const runs = evidence.filter(({ kind, changedDuring }) => ['check', 'baseline'].includes(kind) && !changedDuring);
    for (const run of runs) {
      const name = `a ${run.kind} of ${title}: ${JSON.stringify(run)}`;
      if (this.world.explains(run)) continue;
      expect(run.status, name).not.toBe('error');
      const failures = await failuresIn(this.world.repository, run.kind === 'baseline' ? run.commit : run.tree);
      expect(run.status, name).toBe(failures.length > 0 ? 'failed' : 'passed');
      expect(
        run.tests.failures.map((failure) => failure.name),
        name,
      ).toEqual(failures);
      if (run.kind === 'check') expect(run.ranIn, name).toBe('clean');
    }
  }

  async verdictIsRight({ title, verdict, state, axes, tree, proven_tree, checks, findings }, { isCheckOwed }) {
    const { repository } = this.world;
    const name = `the verdict of ${title}`;
    if (state === 'completed') {
      expect(axes.outcome, name).toBe('verified');
      expect(await failuresIn(repository, proven_tree), name).toEqual([]);
    }
    expect(['checking', 'flaky'], name).not.toContain(verdict);
    expect(
      findings.filter(({ cause }) => cause !== 'failed_check'),
      `the findings of ${title}`,
    ).toEqual([]);

    const [{ status, result, baseline }] = checks;
    const hasResult = status === 'passed' || status === 'failed';
    if (isVerifiedVerdict(verdict)) expect(status, name).toBe('passed');
    if (result && this.world.explains(result)) return;
    if (isCheckOwed && axes.execution === 'finished') expect(hasResult, `${title} was checked: ${status}`).toBe(true);
    if (!hasResult) return;
    expect(status, name).toBe((await failuresIn(repository, tree)).length > 0 ? 'failed' : 'passed');
    if (isCheckOwed && !(baseline && this.world.explains(baseline)))
      expect(baseline?.status, `the baseline of ${title}`).toBe('passed');
  }
}
