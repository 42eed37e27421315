import picomatch from 'picomatch';
import { ignorePatternAsGlob } from '@/domain/paths';

function anyOf(patterns: string[], nocase: boolean) {
  const globs = patterns.map(ignorePatternAsGlob).filter(Boolean);
  return picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase },
  );
}

/** Patterns as in .gitignore. One that begins with `!` exempts what it matches, wherever it stands in the list. */
export function pathMatcher(patterns: string[], { ignoresCase = false } = {}) {
  const isListed = anyOf(
    patterns.filter((pattern) => !pattern.startsWith('!')),
    ignoresCase,
  );
  const isExempt = anyOf(
    patterns.flatMap((pattern) => /^!(.+)/.exec(pattern)?.[1] ?? []),
    ignoresCase,
  );
  return {
    matches: (path: string) => isListed(path) && !isExempt(path),
    isExempt: (path: string) => isExempt(path),
  };
}
