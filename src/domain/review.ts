import type { DiffRow } from './diff';

export interface LineComment {
  repository: string;
  path: string;
  /** The line as it was commented on; the file may have changed since. */
  row: DiffRow;
  text: string;
}

export const lineOf = (row: DiffRow) => row.newLine ?? row.oldLine ?? 0;

const QUOTED_CHARACTERS = 300;

/** Comments on lines, as the one message that the agent gets. */
export function reviewMessage(comments: LineComment[], namesRepository: boolean) {
  const entries = comments.map(({ repository, path, row, text }) => {
    const location = `${namesRepository ? `${repository}/` : ''}${path}:${lineOf(row)}${row.kind === 'removed' ? ' (removed line)' : ''}`;
    return `${location}\n> ${row.text.trim().slice(0, QUOTED_CHARACTERS).replaceAll('\0', '')}\n${text.trim()}`;
  });
  return ['Please address these comments on your changes.', ...entries].join('\n\n');
}
