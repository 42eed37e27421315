/** What tests read, and what holds none itself. */
export const testDataPaths = ['**/{testdata,fixtures,__fixtures__,__snapshots__}/**', '*.golden'];

/** Which files are tests, or their data. A repository's settings can replace the list. */
export const defaultTestPaths = [
  '*[._-]{test,tests,spec}.*',
  'test{,s,_*,-*}.*',
  '*{Test,Tests,Spec}.{java,kt,cs,scala,swift,php}',
  '**/{test,tests,spec,__tests__,e2e}/**',
  '**/{__mocks__,test{,-,_}{util,helper}{,s}}/**',
  'conftest.py',
  'setupTests.*',
  '.env.test*',
  ...testDataPaths,
];
