import { counted } from '@/domain/counted';
import type { FileChange, Hunk } from '@/domain/diff';
import type { EntrantReference } from '@/domain/race-input';
import type { Api } from './client';
import { oneLine } from './output';

/** `omittedFiles` are those past the server's page of each repository. */
export async function readEntrantDiff(api: Api, entrant: EntrantReference) {
  const groups = await api.races.changes.query(entrant);
  const items = [];
  for (const { repositoryId, name: repository, files } of groups) {
    for (const file of files) {
      const { path, previousPath } = file;
      const change = await api.races.diff.query({ ...entrant, repositoryId, path, previousPath });
      items.push({ repository, ...file, change });
    }
  }
  return { items, omittedFiles: groups.reduce((sum, { total, files }) => sum + total - files.length, 0) };
}

type EntrantDiff = Awaited<ReturnType<typeof readEntrantDiff>>;

const hunkLines = ({ oldStart, newStart, lines }: Hunk) => [`@@ -${oldStart} +${newStart} @@`, ...lines];

function changeLines(change: FileChange) {
  if (change.kind === 'binary') return ['It is not text.'];
  if (change.kind === 'too_large') return ['It is too large to show.'];
  const { hunks, omittedLines } = change.diff;
  return [...hunks.flatMap(hunkLines), ...(omittedLines > 0 ? [`and ${counted(omittedLines, 'more line')}`] : [])];
}

function describeFile({ repository, path, previousPath, status, change }: EntrantDiff['items'][number]) {
  const heading = oneLine(`${repository}: ${path} (${status}${previousPath ? ` from ${previousPath}` : ''})`);
  return [heading, ...changeLines(change)].join('\n');
}

export function describeEntrantDiff({ items, omittedFiles }: EntrantDiff) {
  if (items.length === 0) return 'It has changed nothing.';
  const rest = omittedFiles > 0 ? [`and ${counted(omittedFiles, 'more file')}`] : [];
  return [...items.map(describeFile), ...rest].join('\n\n');
}
