import type { Folder } from './folder';
import { checkIn, type Project } from './project';

/** `./...` stops at a nested module, so each module is a project. */
export function detectGo(top: Folder) {
  const modules = top.foldersWith(/^go\.mod$/);
  return modules.map((folder): Project => {
    const nested = modules.filter((other) => folder.holds(other)).map((other) => `${folder.pathTo(other)}/`);
    const hasTests = folder.matching(/_test\.go$/).some((file) => !nested.some((prefix) => file.startsWith(prefix)));
    return {
      ecosystem: 'go',
      tool: 'Go',
      folder,
      setUp: folder.has('vendor/modules.txt') ? [] : ['go mod download'],
      checks: hasTests ? [checkIn(folder, 'go test', ['go', 'test', './...'])] : [],
    };
  });
}
