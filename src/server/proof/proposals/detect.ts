import { limits } from '@/domain/limits';
import type { Proposal } from '@/domain/proposal';
import { type CommittedTree, Folder } from './folder';
import { detectGo } from './go';
import { detectJava } from './java';
import { detectNode } from './node';
import { changeInto, checkIn, inSequence, type Project } from './project';
import { detectPython } from './python';
import { detectRuby } from './ruby';
import { detectRust } from './rust';

const DETECTORS = [detectNode, detectPython, detectRust, detectGo, detectRuby, detectJava];

/** Leaves room for checks of a person's own. */
const MOST_CHECKS = limits.checks / 2;

export const hasMakeTarget = async (top: Folder, name: string) =>
  new RegExp(`^${name}\\s*:(?!=)`, 'm').test(await top.text('Makefile'));

/** Ways to run tests whose set-up is not known. */
async function otherTestChecks(top: Folder) {
  if (top.has('mix.exs')) return [checkIn(top, 'mix test', ['mix', 'test'])];
  return (await hasMakeTarget(top, 'test')) ? [checkIn(top, 'make test', ['make', 'test'])] : [];
}

export function setUpOf({ folder, setUp }: Project) {
  return folder.path ? `(${changeInto(folder)} && ${inSequence(setUp)})` : inSequence(setUp);
}

/** The projects of a commit that are worth setting up, and the checks that run their tests. It runs none of them. */
export async function detectProjects(tree: CommittedTree) {
  const top = new Folder(tree);
  const found: Project[] = [];
  for (const detect of DETECTORS) found.push(...(await detect(top)));

  // Beside projects with tests, one without is a documentation site or a tool, whose set-up would only cost time.
  const tested = found.filter(({ checks }) => checks.length > 0).slice(0, MOST_CHECKS);
  const projects = tested.length > 0 ? tested : found.filter(({ folder }) => folder.path === '');
  const checks = tested.length > 0 ? tested.flatMap((project) => project.checks) : await otherTestChecks(top);
  const untested = found.flatMap(({ ecosystem }) => (ecosystem === 'rust' ? [] : [ecosystem]));
  const missingTests: Proposal['missingTests'] = untested.length > 0 ? [...new Set(untested)] : ['unknown'];
  return {
    projects,
    checks: checks.slice(0, MOST_CHECKS),
    missingTests: checks.length > 0 ? [] : missingTests,
    unreadable: [...top.unreadable].map(([path, reason]) => ({ path, reason })),
  };
}
