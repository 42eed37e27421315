// The JUnit reports that a check names, by a path or a glob.
import { limits, megabytes } from '@/domain/limits';
import type { FolderRef, Host } from '@/host/host';
import { collectJunit } from './collect-junit';
import type { Collector } from './collector';

/** A path such as `[id]/report.xml` is no glob if there is such a file. */
const findReports = async ({ files }: Host, folder: FolderRef, pattern: string) =>
  (await files.hasFile(folder, pattern)) ? [pattern] : files.match(folder, pattern);

export async function findTrackedReport(host: Host, folder: FolderRef, pattern: string) {
  for (const path of await findReports(host, folder, pattern)) {
    if (await host.files.isTracked(folder, path)) return path;
  }
  return null;
}

export async function removeReports(host: Host, folder: FolderRef, pattern: string) {
  for (const path of await findReports(host, folder, pattern)) await host.files.removeFile(folder, path);
}

/** Fails, with the reason, unless there is a report and each can be read. */
export async function readReports(host: Host, folder: FolderRef, pattern: string, collector: Collector) {
  const paths = await findReports(host, folder, pattern);
  if (paths.length === 0) throw new Error('It was not written.');
  let characters = 0;
  for (const path of paths) {
    const xml = (await host.files.readText(folder, path)) ?? '';
    characters += xml.length;
    if (characters > limits.checkFloodBytes)
      throw new Error(`The files hold more than ${megabytes(limits.checkFloodBytes)}.`);
    await collectJunit(xml, collector).catch((error: Error) => {
      throw path === pattern ? error : new Error(`${path}: ${error.message}`);
    });
  }
  collector.add({ type: 'runner', name: 'The test runner' });
}
