import { normalize } from 'node:path';
import { isMounted, type Mount } from './mounts';

const NOT_FOUND = /no such file|not found|ENOENT|cannot find|can't (cd|open)|cannot open|read-only file system/i;
const ABSOLUTE_PATH = /(?<![\w./:~-])\/[\w@+.-]+(\/[\w@+.-]+)+/g;
const ALWAYS_THERE = /^\/(proc|dev|taskproof)\//;

/**
 * Names the setting, if a program that failed seems to have missed a path outside its sandbox. It does not ask whether
 * the server has that path, since any member can make a program print any path.
 */
export function explainMissingPath(output: string, mounts: Mount[]) {
  const path = output
    .split('\n')
    .filter((line) => NOT_FOUND.test(line))
    .flatMap((line) => line.match(ABSOLUTE_PATH) ?? [])
    .map((found) => normalize(found.replace(/\.+$/, '')))
    .find((found) => !ALWAYS_THERE.test(found) && !isMounted(mounts, found));
  if (!path) return null;
  return `The sandbox does not hold ${path}. If it is on the server, an owner can make it readable in Settings, Sandbox, or with "taskproof sandbox mount ${path}".`;
}
