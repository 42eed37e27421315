import { join, quote } from 'shlex';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import type { CommandCheck } from '@/domain/proposal';
import type { Folder } from './folder';

/** One package, module or crate of a repository, or a workspace of them. */
export interface Project {
  ecosystem: 'node' | 'python' | 'rust' | 'go' | 'ruby' | 'java';
  /** The name of what installs its dependencies. */
  tool: string;
  folder: Folder;
  /** Shell commands that run in the folder, each if the one before it succeeded. */
  setUp: string[];
  /** Empty if no tests were found. */
  checks: CommandCheck[];
}

export const inSequence = (commands: string[]) => commands.join(' &&\n');

/** A leading dash would be read as an option. */
export const changeInto = ({ path }: Folder) => `cd ${quote(path.startsWith('-') ? `./${path}` : path)}`;

/** `command` is an argv, or a line for a shell. */
export function checkIn(folder: Folder, name: string, command: string[] | string, junit?: string): CommandCheck {
  const line = typeof command === 'string' ? command : join(command);
  const argvAtTop = typeof command === 'string' ? ['sh', '-c', line] : command;
  return {
    kind: 'command',
    name: firstLine(folder.path ? `${name} in ${folder.path}` : name),
    argv: folder.path ? ['sh', '-c', `${changeInto(folder)} && ${line}`] : argvAtTop,
    junit: junit ? [folder.path, junit].filter(Boolean).join('/') : null,
    timeoutSeconds: limits.usualCheckSeconds,
  };
}

/**
 * Commands that hide these folders from git, where .gitignore does not. Each gets a .gitignore of its own, because a
 * worktree shares git's exclude file with the person's repository.
 */
export async function hideFolders(folder: Folder, names: string[]) {
  const commands: string[] = [];
  for (const name of names) {
    const holdsCommittedFiles = folder.files.some((file) => file.startsWith(`${name}/`));
    if (holdsCommittedFiles || (await folder.ignores(name))) continue;
    commands.push(`mkdir -p -- ${quote(name)} && echo '*' > ${quote(`${name}/.gitignore`)}`);
  }
  return commands;
}

/** Whether a tool that always writes this lock file would leave it among the task's changes. */
export const wouldAddLock = async (folder: Folder, lock: string) => !folder.has(lock) && !(await folder.ignores(lock));

/** Removes the lock file afterwards, unless it was there before. */
export const leavingNoLock = (lock: string, line: string) => `([ -e ${lock} ] || trap 'rm -f ${lock}' EXIT; ${line})`;
