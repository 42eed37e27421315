import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HostContext } from '../context';
import type { MadeCheckoutRef } from '../host';
import type { PackedAnswer } from './packed-answers';

/**
 * Asks a checkout on a runner, and stores the objects that come with the answer. The caller still checks that the real
 * repository has all that the answer names, and fetches what it lacks.
 */
export async function askWithPack<Answer>(
  { workers, layout, remote }: HostContext,
  checkout: MadeCheckoutRef,
  ask: (known: string[]) => Promise<PackedAnswer<Answer>>,
) {
  const { answer, pack } = await ask([checkout.baseCommit, ...(remote?.lastExported(checkout) ?? [])]);
  if (typeof pack !== 'string') return answer;
  const file = join(layout.temporary, `${randomUUID()}.pack`);
  try {
    await writeFile(file, pack, 'base64');
    await workers.unconfined.unpackObjects(checkout.repository, file);
  } catch {
    // It builds on an object that `git gc` has dropped here since.
    remote?.forgetExported(checkout);
  } finally {
    await rm(file, { force: true });
  }
  return answer;
}
