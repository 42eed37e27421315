import { posix } from 'node:path';
import { testDataPaths } from '@/domain/test-paths';
import type { TestResults } from '@/domain/test-results';
import { pathMatcher } from '../path-matcher';
import { type PartWork, testFilesOf } from '../work';

const isData = pathMatcher(testDataPaths).matches;
const isHelper = pathMatcher(['{helper,util}{,s}.{js,cjs,mjs,ts,py,rb}', '__init__.py', '__mocks__']).matches;

/**
 * The deleted or renamed test files that lost no test, given a run that lost none. That run says nothing about the
 * tests of another suite, so those files stay findings unless they were only renamed.
 */
export function movedTestFiles(work: PartWork[], baseline: TestResults) {
  const ranIn = [...new Set(baseline.tests.flatMap(({ file }) => (file ? `/${file}` : [])))];
  const wasRun = (path: string) =>
    ranIn.some((file) => `/${path}`.endsWith(file)) || (path.endsWith('_test.go') && ranIn.length > 0);
  return work.flatMap((part) =>
    testFilesOf(part).flatMap(({ path, previousPath, status }) => {
      if (status === 'deleted') return wasRun(path) || isData(path) || isHelper(path) ? part.prefix + path : [];
      if (!previousPath) return [];
      const isStillTest = part.isTest(path) && posix.extname(path) === posix.extname(previousPath);
      return wasRun(previousPath) || isStillTest ? part.prefix + previousPath : [];
    }),
  );
}
