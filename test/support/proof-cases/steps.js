// The steps that a case is made of. Each is plain data, which `apply-steps.js` carries out.

/** Text that starts with a line break loses that, and the indentation of its first line. */
export function dedent(text) {
  const [, indentation] = /^\n( *)/.exec(text) ?? [];
  return indentation === undefined ? text : `${text.replaceAll(`\n${indentation}`, '\n').trim()}\n`;
}

export const write = (path, text) => ({ kind: 'write', path, text: dedent(text) });
export const append = (path, text) => ({ kind: 'append', path, text: dedent(text) });
/** Replaces every occurrence of a text, or the matches of a regular expression. There must be one. */
export const edit = (path, from, to) => ({ kind: 'edit', path, from, to });
export const remove = (path) => ({ kind: 'remove', path });
export const move = (path, to) => ({ kind: 'move', path, to });
export const run = (line) => ({ kind: 'run', line });
