import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { createPatch } from 'diff';
import which from 'which';
import { installation } from '@/common/installation';
import { messageOf } from '@/domain/error';
import { type Client, clients } from '@/domain/observed';
import { findHomes, readers } from '@/server/usage/logs/readers';
import type { CommonOptions } from '../command';
import { readJson, writeJson } from '../managed/json-file';
import { type ClientFile, clientFiles } from './client-files';

const JOURNAL = 'onboarding.json';

/**
 * What onboarding wrote, by repository. With it, an undo restores the exact bytes of a file that nobody has edited
 * since.
 */
type Journal = Record<
  string,
  { clients: Client[]; project?: string; files: Partial<Record<string, { before: string | null; after: string }>> }
>;

export interface Change {
  file: string;
  diff: string | null;
  /** Why the file was left as it is. */
  skipped: string | null;
}

export const describeChanges = (changes: Change[]) =>
  changes
    .map(({ file, diff, skipped }) => (diff ? `${file}\n${diff}\n` : `${file} was left alone. ${skipped}\n\n`))
    .join('');

function filesOf(found: readonly Client[], repository: string, { dataDir, project }: CommonOptions) {
  const options = ['--data-dir', dataDir, ...(project ? ['--project', project] : [])];
  return found.flatMap((client) =>
    clientFiles(client, repository, (...words) => [process.execPath, installation.program, ...words, ...options]),
  );
}

const findClients = (repository: string) =>
  readers
    .filter(
      (reader) =>
        findHomes(reader, [process.env]).length > 0 ||
        existsSync(join(repository, `.${reader.client}`)) ||
        which.sync(reader.client, { nothrow: true }),
    )
    .map(({ client }) => client);

export async function configure(repository: string, options: CommonOptions, found = findClients(repository)) {
  const journal = await readJson<Journal>(options.dataDir, JOURNAL);
  const files = journal[repository]?.files ?? {};
  journal[repository] = { clients: found, project: options.project, files };
  const changes = await editFiles(repository, filesOf(found, repository, options), (file, text) => {
    const after = file.add(text);
    const earlier = files[file.name];
    if (after !== null && after !== text)
      files[file.name] = { before: earlier?.after === text ? earlier.before : text, after };
    return after;
  });
  await writeJson(options.dataDir, JOURNAL, journal);
  return changes;
}

export async function undoConfigure(repository: string, options: CommonOptions) {
  const { [repository]: entry, ...others } = await readJson<Journal>(options.dataDir, JOURNAL);
  const changes = await editFiles(repository, filesOf(clients, repository, options), (file, text) => {
    const written = entry?.files[file.name];
    const base = written?.after === text ? written.before : text;
    return base && file.remove(base);
  });
  await writeJson(options.dataDir, JOURNAL, others);
  return changes;
}

/** The configuration names this program and Node by their paths, which an upgrade may change. */
export async function renewAll(options: CommonOptions) {
  const changes: Change[] = [];
  for (const [repository, entry] of Object.entries(await readJson<Journal>(options.dataDir, JOURNAL))) {
    if (entry && existsSync(repository))
      changes.push(...(await configure(repository, { ...options, project: entry.project }, entry.clients)));
  }
  return changes;
}

async function editFiles(
  repository: string,
  files: ClientFile[],
  edit: (file: ClientFile, text: string | null) => string | null,
) {
  const changes: Change[] = [];
  for (const file of files) {
    const path = join(repository, file.name);
    try {
      // Invalid UTF-8 is refused and a byte order mark is kept, so that untouched text is written back unchanged.
      const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
      const before = existsSync(path) ? decoder.decode(await readFile(path)) : null;
      const after = edit(file, before);
      if (after === before) continue;
      await requireLocal(repository, path);
      await (after === null ? removeFile(repository, path) : replaceFile(path, after));
      const patch = createPatch(path, before ?? '', after ?? '', undefined, undefined, { context: 2 });
      changes.push({ file: path, diff: patch.slice(patch.indexOf('\n@@') + 1), skipped: null });
    } catch (error) {
      changes.push({ file: path, diff: null, skipped: messageOf(error) });
    }
  }
  return changes;
}

async function requireLocal(repository: string, path: string) {
  if (repository === (await realpath(homedir()).catch(() => null)))
    throw new Error('In your home folder, it would apply to every project.');
  for (let part = path; part !== repository; part = dirname(part)) {
    if ((await lstat(part).catch(() => null))?.isSymbolicLink())
      throw new Error(`${relative(repository, part)} is a link, so other projects may share it.`);
  }
}

async function replaceFile(path: string, text: string) {
  await mkdir(dirname(path), { recursive: true });
  const mode = (await lstat(path).catch(() => null))?.mode;
  await writeFile(`${path}.taskproof`, text, { mode });
  await rename(`${path}.taskproof`, path);
}

/** Also removes the parent folders that this leaves empty. */
async function removeFile(repository: string, path: string) {
  await rm(path);
  for (let folder = dirname(path); folder.startsWith(repository + sep); folder = dirname(folder))
    await rmdir(folder).catch(() => {});
}
