import type { Repositories } from '@/host/host';
import { readFolders } from '../proposals/committed-tree';
import { detectProjects, hasMakeTarget } from '../proposals/detect';
import { Folder } from '../proposals/folder';
import { hasScript, managerOf, readManifest, scriptArgv } from '../proposals/node';

const SCRIPTS = ['test', 'lint', 'typecheck', 'check', 'build'];
const USUAL_FOLDERS = ['', 'src', 'test', 'tests', 'spec'];

/**
 * Single commands that the manifests at the repository's top point to: its tests, and also linters and builds, which a
 * proposal leaves out. None of them runs until a person adds it.
 */
export async function suggestChecks(repositories: Repositories, repository: string) {
  const tree = await readFolders(repositories, repository, USUAL_FOLDERS);
  const top = new Folder(tree);
  const suggestions = (await detectProjects(tree)).checks.map(({ argv }) => argv);
  const manifest = await readManifest(top);
  for (const name of SCRIPTS) {
    if (manifest && hasScript(manifest, name)) suggestions.push(scriptArgv(managerOf(top, manifest), name));
    if (await hasMakeTarget(top, name)) suggestions.push(['make', name]);
  }
  return [...new Map(suggestions.map((argv) => [JSON.stringify(argv), argv])).values()];
}
