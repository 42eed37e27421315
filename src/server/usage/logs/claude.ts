import { basename, join, sep } from 'node:path';
import { groupBy } from '@/domain/group-by';
import type { Checkpoints } from './checkpoints';
import { ClaudeFile, type SavedClaudeFile, type SessionFile } from './claude-file';
import { joinSession } from './claude-session';
import { findFiles, type LogFile, readHead } from './files';
import type { Log, LogReader } from './reader';
import { timeOf } from './values';

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

export const claudeReader: LogReader = {
  client: 'claude',

  homes({ CLAUDE_CONFIG_DIR = '' }, userHome) {
    const named = CLAUDE_CONFIG_DIR.split(',').flatMap((folder) => folder.trim() || []);
    return named.length > 0 ? named : [join(userHome, '.config/claude'), join(userHome, '.claude')];
  },

  list(homes, report, checkpoints) {
    const files = homes.flatMap((home) =>
      findFiles(join(home, 'projects'), /\.jsonl$/, report).flatMap((file) => asSessionFile(home, file)),
    );
    return [...groupBy(files, ({ name }) => name)].map(([name, own]) => logOf(name, own, checkpoints));
  },
};

function asSessionFile(home: string, file: LogFile): SessionFile[] {
  const parts = file.path.slice(join(home, sep).length).split(sep);
  const parent = parts[parts.lastIndexOf('subagents') - 1];
  const [stem = ''] = basename(file.path).split('.');
  const isChild = stem.startsWith('agent-');
  // The subagents folder also holds workflow journals, which are not logs.
  if (parent) return isChild ? [{ ...file, name: parent, isChild }] : [];
  return [{ ...file, name: UUID.exec(stem)?.[0] ?? stem, isChild }];
}

/** A session's files are read together, because its running total includes its subagents. */
function logOf(name: string, files: SessionFile[], checkpoints: Checkpoints): Log {
  files.sort((a, b) => Number(a.isChild) - Number(b.isChild) || a.changedAt - b.changedAt);
  const [{ path, bornAt, changedAt }] = files as [SessionFile];
  const readStart = () => {
    const head = readHead(path);
    const namesAnother = [...head.matchAll(/"sessionId": ?"([^"]+)"/g)].some(([, id]) => id !== name);
    return { startedAt: timeOf(/"timestamp": ?"([^"]+)"/.exec(head)?.[1]), namesAnother };
  };
  return {
    key: name,
    path,
    paths: files.map((file) => file.path),
    stamp: files.map(({ stamp }) => stamp).join(),
    // A resumed file begins no earlier than its original, and may begin with the very same lines.
    rank() {
      const { startedAt = changedAt, namesAnother } = readStart();
      return [startedAt, Number(namesAnother), bornAt, changedAt];
    },
    read() {
      const parsed = files.map((file) =>
        checkpoints.parse(file, (saved?: SavedClaudeFile) => new ClaudeFile(file, UUID.test(name), saved)),
      );
      const children = files.filter(({ isChild }) => isChild).length;
      const parsers = parsed.map(({ parser }) => parser);
      return {
        ...joinSession(name, parsers),
        subagents: children,
        isChild: children === files.length,
        malformedLines: parsed.reduce((sum, { malformedLines }) => sum + malformedLines, 0),
      };
    },
  };
}
