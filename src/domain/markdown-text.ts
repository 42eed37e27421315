/** Puts people's and agents' text into a document, on one line, so that it stays text. */
export interface TextWriter {
  text(value: string): string;
  /** For names of tests, files and branches. */
  code(value: string): string;
}

const oneLine = (value: string) => value.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** A forge makes a mention, an issue's reference or a link of these even when they are escaped, but not inside code. */
const ACTIVE_WORD = /@\w|[#!]\d|\bGH-\d|:\/\/|\bwww\./i;

function codeSpan(line: string) {
  if (line === '') return '';
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

const escaped = (line: string) =>
  line
    .split(' ')
    .map((word) => (ACTIVE_WORD.test(word) ? codeSpan(word) : word.replace(/[\\`*_[\]<>|~&#$]/g, '\\$&')))
    .join(' ')
    // At the start of a list's item, these would begin another list or a rule.
    .replace(/^[-+]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');

export const terminalWriter: TextWriter = { text: oneLine, code: oneLine };

/** `folders` are paths that must not appear, each with what stands in for it. */
export function markdownWriter(folders: Map<string, string>): TextWriter {
  const longestFirst = [...folders].filter(([path]) => path.length > 1).sort(([a], [b]) => b.length - a.length);
  const patterns = longestFirst.map(([path, name]) => {
    const literal = path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return { pattern: new RegExp(`(?<![\\w.-])${literal}(?![\\w-])`, 'g'), name };
  });
  const withoutPaths = (value: string) =>
    oneLine(patterns.reduce((text, { pattern, name }) => text.replace(pattern, () => name), value));
  return {
    text: (value) => escaped(withoutPaths(value)),
    code: (value) => codeSpan(withoutPaths(value)),
  };
}
