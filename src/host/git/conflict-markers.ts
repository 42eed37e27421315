import { fields, git, gitFailure, tryGit } from './git';

/** A marker is seven characters long, unless an attribute asks for more. */
const MARKER = '^((<{7,}|>{7,}|[|]{7,}) .*|={7}[[:space:]]?)$';
/** Keeps a command line short. */
const PATHS_AT_ONCE = 200;

/** Each as a path and a line, with a NUL between them. */
async function listMarkerLines(directory: string, tree: string, paths: string[]) {
  const options = ['-z', '-I', '-E', '--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules'];
  const found: string[] = [];
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE) {
    const some = paths.slice(start, start + PATHS_AT_ONCE);
    const grep = ['--literal-pathspecs', 'grep', ...options, '-e', MARKER, tree, '--', ...some];
    const { stdout, stderr, exitCode } = await tryGit(directory, grep);
    // Exit code 1 says that nothing matched.
    if (exitCode !== 0 && exitCode !== 1) throw gitFailure(stderr);
    found.push(...(stdout.match(/[^\0\n][^\0]*\0[^\n]*/g) ?? []).map((hit) => hit.slice(`${tree}:`.length).trimEnd()));
  }
  return found;
}

/** Those of the paths in which `tree` has a marker that neither side has. A document may well show one on purpose. */
export async function findConflictMarkers(directory: string, tree: string, sides: string[], paths: string[]) {
  const markers = await listMarkerLines(directory, tree, paths);
  if (markers.length === 0) return [];
  const known = new Set((await Promise.all(sides.map((side) => listMarkerLines(directory, side, paths)))).flat());
  return [...new Set(markers.filter((hit) => !known.has(hit)).map((hit) => hit.slice(0, hit.indexOf('\0'))))];
}

/** For a merge of anyone's: only a file that differs from every side can hold its markers. */
export async function findMarkersOfMerge(directory: string, tree: string, sides: string[]) {
  const [first = [], ...others] = await Promise.all(
    sides.map(async (side) => fields(await git(directory, 'diff-tree', '-r', '--name-only', '-z', side, tree))),
  );
  const sets = others.map((paths) => new Set(paths));
  const merged = first.filter((path) => sets.every((paths) => paths.has(path)));
  return findConflictMarkers(directory, tree, sides, merged);
}
