import { Suspense } from 'react';
import { onDemand } from './on-demand';

const Highlighted = onDemand(
  () => import('./highlighted'),
  ({ code }) => code,
);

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
