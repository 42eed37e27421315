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

export interface ProcessTable {
  /** Null if the process is gone, a zombie, or not ours to read. */
  inspect(pid: number): Promise<Fingerprint | null>;
  groupMembers(group: number): Promise<number[]>;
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
