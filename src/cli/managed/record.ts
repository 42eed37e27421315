import type { Fingerprint } from '@/host/process/fingerprint';
import { readJson, writeJson } from './json-file';

export interface ServerRecord {
  /** The options that `serve` was given. They are kept for the next start. */
  options: Record<string, string>;
  process: Fingerprint | null;
  ownerLink: string | null;
}

export async function readRecord(dataDir: string): Promise<ServerRecord> {
  return { options: {}, process: null, ownerLink: null, ...(await readJson<ServerRecord>(dataDir, 'server.json')) };
}

export const writeRecord = (dataDir: string, record: ServerRecord) => writeJson(dataDir, 'server.json', record);
