/** Which files are tests, or their data. A repository's settings can replace the list. */
export const defaultTestPaths = [
  '*[._-]{test,tests,spec}.*',
  'test{,s,_*,-*}.*',
  '*{Test,Tests,Spec}.{java,kt,cs,scala,swift,php}',
  '**/{test,tests,spec,__tests__,e2e}/**',
  '**/{testdata,__snapshots__,__mocks__,__fixtures__}/**',
];
