import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { openEmbedded } from '@/server/db/embedded';
import { migrate, newestSchema } from '@/server/db/migrations';
import { templates } from './quick-start.js';

async function makeTemplate(folder, schema) {
  if (existsSync(folder)) return;
  const draft = `${folder}.draft`;
  await mkdir(dirname(folder), { recursive: true });
  await rm(draft, { recursive: true, force: true });
  const { client, close } = await openEmbedded(draft);
  if (schema > 0) await client.begin((sql) => migrate(sql, 0, schema));
  await close();
  await rename(draft, folder);
}

export default async function setup() {
  await Promise.all([makeTemplate(templates.empty, 0), makeTemplate(templates.migrated, newestSchema())]);
}
