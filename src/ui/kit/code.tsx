import { memo, Suspense } from 'react';
import { onDemand } from './on-demand';

const LONGEST_COLOURED_CHARACTERS = 50_000;

const Highlighted = onDemand(
  () => import('./highlighted'),
  ({ code }) => code,
);

/** A file's extension, or its whole name if it has none, as `Dockerfile`. */
export const languageOf = (path: string) => path.split(/[./]/).at(-1)?.toLowerCase() ?? '';

export const isWorthColouring = (code: string) => code.length <= LONGEST_COLOURED_CHARACTERS;

/** Plain at once, and coloured when the highlighter has loaded. `language` is a name or a file extension. */
export const Code = memo(function Code({ language, code }: { language: string | undefined; code: string }) {
  return (
    <code>
      {language && isWorthColouring(code) ? (
        <Suspense fallback={code}>
          <Highlighted language={language} code={code} />
        </Suspense>
      ) : (
        code
      )}
    </code>
  );
});
