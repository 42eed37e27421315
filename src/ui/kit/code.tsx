import { lazy, Suspense } from 'react';

const Highlighted = lazy(() => import('./highlighted'));

/** Plain at once, and coloured when the highlighter has loaded. `language` is a name or a file extension. */
export function Code({ language, code }: { language: string | undefined; code: string }) {
  return (
    <code>
      {language ? (
        <Suspense fallback={code}>
          <Highlighted language={language} code={code} />
        </Suspense>
      ) : (
        code
      )}
    </code>
  );
}
