import { readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '@/common/clock';
import { isDependencyFile } from '@/domain/dependency-files';
import type { HostContext } from '../context';
import type { EntryChange } from '../host';
import type { WantedCheckout } from './clean';

/** Without a lock file, or after a change to the machine, the same inputs come to give another result. */
const LIFETIME_MS = 7 * 24 * 60 * 60_000;
const KEPT_PER_REPOSITORY = 4;
const RECORD = 'record.json';

/** What the result of a set-up rests on, for one checkout. */
export interface SetUpInputs {
  tree: string;
  /** The files that it read. `nothing`: no command ran. `unknown`: the file system records no reads. */
  read: string[] | 'nothing' | 'unknown';
}

/** The saved result of a set-up. Its id is that of the clean checkout that it ran in. */
export interface SavedSetUp {
  id: string;
  recipe: string;
  projectId: string;
  repositories: string[];
  madeAt: number;
  inputs: SetUpInputs[];
  /** For each of its saved folders, the paths that hold its id. */
  relocated: string[][];
}

/** A new file counts if it lies beside a source file that was read, since a build would have read it too. */
function changesResult(changes: EntryChange[], read: string[]) {
  const files = new Set(read);
  const folders = new Set(read.filter((path) => path.includes('/') && !isDependencyFile(path)).map(dirname));
  return changes.some(
    ({ path, kind, isNew }) =>
      kind === 'repository' || isDependencyFile(path) || files.has(path) || (isNew && folders.has(dirname(path))),
  );
}

/**
 * Whether a set-up would give the same result on the wanted files. One that ran an agent's code has read that code, and
 * so serves no tree without it.
 */
export async function hasSameInputs({ workers }: HostContext, inputs: SetUpInputs[], wanted: WantedCheckout[]) {
  for (const [index, { checkout, tree }] of wanted.entries()) {
    const own = inputs[index];
    if (!own) return false;
    if (own.tree === tree) continue;
    if (own.read === 'unknown') return false;
    // `git gc` may have taken the earlier tree.
    const changes = await workers.unconfined.changedEntries(checkout.repository, own.tree, tree).catch(() => null);
    if (!changes) return false;
    const isChanged =
      own.read === 'nothing' ? changes.some(({ kind }) => kind === 'repository') : changesResult(changes, own.read);
    if (isChanged) return false;
  }
  return true;
}

/** A set-up's many files are not synced to the disk, so one from before a power cut may be damaged. */
async function readRecordOfThisBoot(file: string): Promise<SavedSetUp | null> {
  const bootedAt = Date.now() - uptime() * 1000;
  return (await stat(file)).mtimeMs > bootedAt ? JSON.parse(await readFile(file, 'utf8')) : null;
}

/** The saved set-ups, most recently used first. They outlive the server, but not a restart of the machine. */
export class SetUpStore {
  private all: SavedSetUp[] = [];

  constructor(
    private readonly context: HostContext,
    private readonly clock: Clock,
  ) {}

  /** Returns the ids of those that are of no use. A folder without a record is one whose saving was cut off. */
  async load() {
    const { setUps } = this.context.layout;
    const useless: string[] = [];
    for (const id of await readdir(setUps).catch(() => [])) {
      const setUp = await readRecordOfThisBoot(join(setUps, id, RECORD)).catch(() => null);
      if (setUp) this.all.push(setUp);
      else useless.push(id);
    }
    this.all.sort((a, b) => b.madeAt - a.madeAt);
    return useless;
  }

  async find(recipe: string, wanted: WantedCheckout[]) {
    for (const setUp of this.all.filter((each) => each.recipe === recipe && !this.hasExpired(each))) {
      if (!(await hasSameInputs(this.context, setUp.inputs, wanted)) || !this.all.includes(setUp)) continue;
      this.all = [setUp, ...this.all.filter((each) => each !== setUp)];
      return setUp;
    }
    return null;
  }

  async add(setUp: SavedSetUp) {
    const file = join(this.context.layout.setUps, setUp.id, RECORD);
    await writeFile(`${file}.new`, JSON.stringify(setUp));
    await rename(`${file}.new`, file);
    this.all.unshift(setUp);
  }

  listOf(projectId: string) {
    return this.all.filter((setUp) => setUp.projectId === projectId);
  }

  listSurplus() {
    const rankOf = (setUp: SavedSetUp) =>
      this.listOf(setUp.projectId)
        .filter(({ repositories }) => isDeepStrictEqual(repositories, setUp.repositories))
        .indexOf(setUp);
    return this.all.filter((setUp) => this.hasExpired(setUp) || rankOf(setUp) >= KEPT_PER_REPOSITORY);
  }

  async remove(id: string) {
    const { layout, workers } = this.context;
    this.all = this.all.filter((setUp) => setUp.id !== id);
    await workers.unconfined.removeFolder(join(layout.setUps, id, RECORD));
    await workers.unconfined.removeFolder(join(layout.setUps, id));
  }

  private hasExpired({ madeAt }: SavedSetUp) {
    return this.clock.now().getTime() - madeAt > LIFETIME_MS;
  }
}
