import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** The processes that stand in one of these folders, living or orphaned. `id` is never that of an earlier process. */
export function processesIn(folders) {
  return readdirSync('/proc').flatMap((entry) => {
    try {
      const folder = readlinkSync(`/proc/${entry}/cwd`);
      if (!folders.some((home) => folder.startsWith(home))) return [];
      const fields = readFileSync(`/proc/${entry}/stat`, 'utf8')
        .match(/\) (.*)/)[1]
        .split(' ');
      const command = readFileSync(`/proc/${entry}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return { id: `${entry} ${fields[19]}`, pid: Number(entry), parent: Number(fields[1]), command, folder };
    } catch {
      return [];
    }
  });
}

/** Those of `earlier` that are still among `present`. */
export const survivors = (earlier, present) => present.filter(({ id }) => earlier.some((other) => other.id === id));
