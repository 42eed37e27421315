import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { openEmbedded } from '@/server/db/embedded';
import { emptyDatabase } from './scratch.js';

/** Making an embedded database takes seconds, so tests copy one empty one. */
export default async function setup() {
  if (existsSync(emptyDatabase)) return;
  await mkdir(dirname(emptyDatabase), { recursive: true });
  await (await openEmbedded(emptyDatabase)).close();
}
