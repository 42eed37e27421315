import { readFileSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { execa } from 'execa';
import { NONCE_VARIABLE, type ProcessTable } from './fingerprint';

const nonceIn = (entries: string[]) =>
  entries.findLast((entry) => entry.startsWith(`${NONCE_VARIABLE}=`))?.slice(NONCE_VARIABLE.length + 1) ?? null;

/** Fields 3 to 6 and 22 of proc_pid_stat(5). The name before them may itself hold spaces and brackets. */
function parseStat(stat: string) {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    zombie: fields[0] === 'Z',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: fields[3] ?? null,
    startTicks: fields[19],
  };
}

const STATS_PER_TURN = 50;

/** Read without the thread pool, whose four trips for a file cost many times more than the reading. */
async function readAllStats() {
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  const stats = [];
  for (const [index, pid] of pids.entries()) {
    if (index % STATS_PER_TURN === 0) await nextTurn();
    try {
      stats.push({ pid, ...parseStat(readFileSync(`/proc/${pid}/stat`, 'utf8')) });
    } catch {
      // It has ended since it was listed.
    }
  }
  return stats;
}

const linux: ProcessTable = {
  async inspect(pid) {
    try {
      const [stat, boot, directory, executable, environment] = await Promise.all([
        readFile(`/proc/${pid}/stat`, 'utf8').then(parseStat),
        readFile('/proc/sys/kernel/random/boot_id', 'utf8'),
        readlink(`/proc/${pid}/cwd`),
        // An upgrade replaces the file of a program that still runs.
        readlink(`/proc/${pid}/exe`).then((path) => path.replace(/ \(deleted\)$/, '')),
        readFile(`/proc/${pid}/environ`, 'utf8'),
      ]);
      if (stat.zombie) return null;
      const startTime = `${boot.trim()}+${stat.startTicks}`;
      return { pid, startTime, group: stat.group, directory, executable, nonce: nonceIn(environment.split('\0')) };
    } catch {
      return null;
    }
  },
  groupMembers: async (group) => (await readAllStats()).filter((stat) => stat.group === group).map(({ pid }) => pid),
  async list() {
    const living = (await readAllStats()).filter(({ zombie }) => !zombie);
    return Promise.all(
      living.map(async ({ pid, parent, session, startTicks }) => {
        const environment = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
        return { pid, parent, session, startTime: `${startTicks}`, nonce: nonceIn(environment.split('\0')) };
      }),
    );
  },
};

const output = async (program: string, ...args: string[]) =>
  (await execa(program, args, { reject: false, env: { LC_ALL: 'C', TZ: 'UTC' } })).stdout.trim();

/** As in "Mon Jan 5 10:00:00 2026". */
const LSTART_WORDS = 5;

const macOS: ProcessTable = {
  async inspect(pid) {
    const column = (name: string, ...flags: string[]) => output('/bin/ps', ...flags, '-o', `${name}=`, '-p', `${pid}`);
    const [state, startTime, group, executable, command, files] = await Promise.all([
      column('state'),
      column('lstart'),
      column('pgid'),
      column('comm'),
      column('command', '-Eww'),
      output('/usr/sbin/lsof', '-a', '-d', 'cwd', '-Fn', '-p', `${pid}`),
    ]);
    const directory = /^n(.*)$/m.exec(files)?.[1];
    if (!state || state.startsWith('Z') || !directory) return null;
    return { pid, startTime, group: Number(group), directory, executable, nonce: nonceIn(command.split(' ')) };
  },
  groupMembers: async (group) =>
    (await output('/usr/bin/pgrep', '-g', `${group}`)).split('\n').filter(Boolean).map(Number),
  async list() {
    const lines = await output('/bin/ps', '-axEww', '-o', 'pid=,ppid=,state=,tty=,lstart=,command=');
    return lines.split('\n').flatMap((line) => {
      const [pid, parent, state, terminal, ...rest] = line.trim().split(/\s+/);
      if (!terminal || state?.startsWith('Z') || !/^\d+$/.test(`${pid}${parent}`)) return [];
      return {
        pid: Number(pid),
        parent: Number(parent),
        // This ps shows no session ids, but a controlling terminal belongs to one session.
        session: terminal === '??' ? null : terminal,
        startTime: rest.slice(0, LSTART_WORDS).join(' '),
        nonce: nonceIn(rest),
      };
    });
  },
};

export const processTable = process.platform === 'darwin' ? macOS : linux;
