import { posix } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import picomatch from 'picomatch';
import { messageOf } from '@/domain/error';
import { firstLine } from '@/domain/first-line';

/** Deep enough for `apps/web` and `services/billing/api`. */
const DEEPEST_PROJECT = 3;
/** A manifest in one of these is a sample, or someone else's code. */
const HOLDS_NO_PROJECT =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party|site-packages|venv|examples?|samples?|demos?|templates?|docs?|benchmarks?|tests?|testdata|(__)?fixtures(__)?|e2e)(\/|$)/i;

export interface CommittedTree {
  paths: string[];
  /** Fails for a file that cannot be read. */
  read(path: string): Promise<Uint8Array>;
}

/** One folder of a commit. The paths that it takes and gives start there. */
export class Folder {
  readonly files: string[];

  constructor(
    private readonly tree: CommittedTree,
    /** From the top of the repository, and empty for the top itself. */
    readonly path = '',
    /** Why files could not be read, by their paths from the top. All folders of a commit share it. */
    readonly unreadable = new Map<string, string>(),
  ) {
    const prefix = path && `${path}/`;
    this.files = tree.paths.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  }

  has(...names: string[]) {
    return names.some((name) => this.files.includes(name));
  }

  matching(pattern: RegExp) {
    return this.files.filter((file) => pattern.test(file));
  }

  /** The folders, this one included, that hold a file of such a name and could be a project. Outer ones come first. */
  foldersWith(name: RegExp) {
    const holders = this.files.filter((file) => name.test(posix.basename(file))).map(folderOf);
    return [...new Set(holders)]
      .filter((path) => depthOf(path) <= DEEPEST_PROJECT && !HOLDS_NO_PROJECT.test(path))
      .sort((a, b) => depthOf(a) - depthOf(b))
      .map((path) => new Folder(this.tree, [this.path, path].filter(Boolean).join('/'), this.unreadable));
  }

  holds(other: Folder) {
    return other.path !== this.path && (this.path === '' || other.path.startsWith(`${this.path}/`));
  }

  pathTo(inner: Folder) {
    return posix.relative(`/${this.path}`, `/${inner.path}`);
  }

  /** Null if the file is absent, or cannot be read or parsed. The latter is noted in `unreadable`. */
  async parse<Parsed>(name: string, parser: (text: string) => Parsed) {
    const path = posix.join(this.path, name);
    if (!this.tree.paths.includes(path)) return null;
    try {
      return parser(decode(await this.tree.read(path)).replace(/\r\n?/g, '\n'));
    } catch (error) {
      this.unreadable.set(path, firstLine(messageOf(error)));
      return null;
    }
  }

  async text(name: string) {
    return (await this.parse(name, (text) => text)) ?? '';
  }

  /** Whether a committed .gitignore plainly covers the path. In doubt it says no, which only costs a needless step. */
  async ignores(name: string) {
    const parts = posix.join(this.path, name).split('/');
    const top = new Folder(this.tree, '', this.unreadable);
    let isIgnored = false;
    for (const depth of parts.keys()) {
      const rules = await top.text(posix.join(...parts.slice(0, depth), '.gitignore'));
      const path = parts.slice(depth).join('/');
      for (const rule of rules.split('\n')) {
        if (covers(rule.replace(/^!/, ''), path)) isIgnored = !rule.startsWith('!');
      }
    }
    return isIgnored;
  }
}

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));

const depthOf = (path: string) => (path === '' ? 0 : path.split('/').length);

export const outermost = (folders: Folder[]) =>
  folders.filter((folder) => !folders.some((other) => other.holds(folder)));

/** `pip freeze > requirements.txt` writes UTF-16 in Windows PowerShell, and pip reads that. */
const decode = (bytes: Uint8Array) => legacyHookDecode(bytes, 'utf-8');

function covers(rule: string, path: string) {
  const pattern = rule.trimEnd().replace(/\/$/, '');
  const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
  // Only the stars mean the same to git and to picomatch.
  if (!/^[\w.*/-]+$/.test(pattern) || glob === '') return false;
  return picomatch.isMatch(path, [glob, `${glob}/*{,/**}`], { dot: true });
}
