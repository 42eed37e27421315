import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { AppError } from './error';
import { phrase } from './phrase';
import { refuseOversized } from './workflow-file';

/** UTF-8, or UTF-16 with a byte-order mark, which is what Windows PowerShell's `>` writes. */
export function decodeWorkflowFile(bytes: Uint8Array) {
  refuseOversized(bytes.length);
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new AppError('validation', phrase`The file is not UTF-8 or UTF-16 text. Save it as UTF-8, then try again.`);
  }
}
