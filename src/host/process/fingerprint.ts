export const NONCE_VARIABLE = 'TASKPROOF_LAUNCH';

/** What tells a process from a later one that was given the same pid. */
export interface Fingerprint {
  pid: number;
  startTime: string;
  group: number;
  directory: string;
  executable: string;
  nonce: string | null;
}

export interface LaunchRecord extends Fingerprint {
  /** A terminal owns all that was started in it, and not only its group. */
  isTerminal?: boolean;
}

export interface ListedProcess extends Pick<Fingerprint, 'pid' | 'startTime' | 'nonce'> {
  parent: number;
  /** The same for processes of one terminal session. Null if it cannot be told. */
  session: string | null;
}

export interface ProcessTable {
  /** Null if the process is gone, a zombie, or not ours to read. */
  inspect(pid: number): Promise<Fingerprint | null>;
  groupMembers(group: number): Promise<number[]>;
  /** Every process but zombies. */
  list(): Promise<ListedProcess[]>;
}

const FIELDS = ['pid', 'startTime', 'group', 'directory', 'executable', 'nonce'] as const;

export const isSameProcess = (a: Fingerprint, b: Fingerprint) => FIELDS.every((field) => a[field] === b[field]);

const inspectGroup = async (table: ProcessTable, { group }: Fingerprint) =>
  Promise.all((await table.groupMembers(group)).map(table.inspect));

export const hasFollowers = async (table: ProcessTable, leader: Fingerprint) =>
  (await inspectGroup(table, leader)).some((member) => member && member.pid !== leader.pid);

/**
 * The arguments for kill(2) that are provably ours: the whole group while its leader matches the record; with the
 * leader gone, each survivor that carries the nonce; and nothing if another process now has the leader's pid.
 */
export async function provableTargets(table: ProcessTable, record: Fingerprint): Promise<number[]> {
  const leader = await table.inspect(record.pid);
  if (leader) return isSameProcess(leader, record) ? [-record.group] : [];
  return (await inspectGroup(table, record)).flatMap((survivor) =>
    survivor?.nonce && survivor.nonce === record.nonce && survivor.group === record.group ? [survivor.pid] : [],
  );
}

/**
 * Gives a function that lists what was started in a terminal. A shell puts each job in a group of its own, so these
 * are the processes that carry the nonce, their descendants and the rest of their sessions. It remembers them, since
 * one without the nonce can outlive those that proved it ours.
 */
export function trackTerminalProcesses(table: ProcessTable, { nonce }: Fingerprint) {
  const proven = new Set<string>();
  const keyOf = ({ pid, startTime }: ListedProcess) => `${pid} ${startTime}`;
  return async () => {
    const all = await table.list();
    const ours = new Set(all.filter((each) => (nonce !== null && each.nonce === nonce) || proven.has(keyOf(each))));
    // A Set's loop also visits what is added to it.
    for (const known of ours) {
      proven.add(keyOf(known));
      for (const other of all) {
        if (other.parent === known.pid || (known.session !== null && other.session === known.session)) ours.add(other);
      }
    }
    return [...ours].map(({ pid }) => pid);
  };
}
