import picomatch from 'picomatch';

export const isTestFile = picomatch(
  [
    '**/*[._-]{test,tests,spec}.*',
    '**/test{,s,_*,-*}.*',
    '**/*{Test,Tests,Spec}.{java,kt,cs,scala,swift,php}',
    '**/{test,tests,spec,__tests__,e2e}/**',
  ],
  { dot: true },
);
