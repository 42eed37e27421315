import { posix } from 'node:path';
import { testDataPaths } from '@/domain/test-paths';
import type { TestResults } from '@/domain/test-results';
import { pathMatcher } from '../path-matcher';
import { type PartWork, testFilesOf } from '../work';
import { holdsTests } from './found-tests';

const isData = pathMatcher(testDataPaths).matches;
const isHelper = pathMatcher(['{helper,util}{,s}.{js,cjs,mjs,ts,py,rb}', '__init__.py', '__mocks__']).matches;

/**
 * The deleted or renamed test files that lost no test, given a run that lost none. That run says nothing about the
 * tests of another suite, so those files stay findings unless they were only renamed.
 */
export function movedTestFiles(work: PartWork[], baseline: TestResults) {
  const heldTests = holdsTests({ ...baseline, unloaded: [] });
  // Go reports packages, not files.
  const wasRun = (path: string) => heldTests(path) || (path.endsWith('_test.go') && baseline.tests.length > 0);
  return work.flatMap((part) =>
    testFilesOf(part).flatMap(({ path, previousPath, status }) => {
      if (status === 'deleted') return wasRun(path) || isData(path) || isHelper(path) ? part.prefix + path : [];
      if (!previousPath) return [];
      const isStillTest = part.isTest(path) && posix.extname(path) === posix.extname(previousPath);
      return wasRun(previousPath) || isStillTest ? part.prefix + previousPath : [];
    }),
  );
}
