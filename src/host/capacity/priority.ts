import { open } from 'node:fs/promises';
import { getPriority, setPriority } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';

const NICER_BY = 10;
const NICEST = 19;
/** Linux lets unprivileged users change one session's priority every 100 ms, over the whole machine. */
const RETRY_MS = 110;
const TRIES = 50;

/** Makes a new session's leader, and all that it starts from now on, give way to the server. */
export function lowerPriority(pid: number) {
  const nice = Math.min(NICEST, getPriority() + NICER_BY);
  setPriority(pid, nice);
  // The file exists only on a Linux with autogroups.
  lowerSessionPriority(pid, nice).catch(() => {});
}

/** With autogroups, Linux shares the processor between sessions, and a process's own priority counts only within one. */
export async function lowerSessionPriority(pid: number, nice: number) {
  // An open file stays with its process, even if the id is used again.
  const autogroup = await open(`/proc/${pid}/autogroup`, 'r+');
  try {
    for (let tried = 0; tried < TRIES; tried++) {
      try {
        return await autogroup.write(String(nice));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
        await pause(RETRY_MS, undefined, { ref: false });
      }
    }
  } finally {
    await autogroup.close();
  }
}
