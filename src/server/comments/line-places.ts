import type { LinesPlace, LinesSubject, ThreadOn } from '@/domain/comment';
import { numberLines } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { type FileLines, locateLines } from '@/domain/line-anchor';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { listChanges, readChange } from '../workspaces/changes';
import { folderOf } from '../workspaces/file-browser';
import type { OpenWorkspace } from '../workspaces/workspaces';

type FileSide = Pick<LinesSubject, 'repositoryId' | 'path' | 'side'>;

function nullIfMissing(error: unknown) {
  if (error instanceof AppError && error.code !== 'unavailable') return null;
  throw error;
}

/** Finds threads' lines in a workspace. It reads each file once, so make a new one for each request. */
export class LinePlaces {
  private readonly files = new Map<string, Promise<FileLines>>();
  private changes?: ReturnType<typeof listChanges>;

  constructor(
    private readonly deps: { db: Db; host: Host },
    private readonly workspace: OpenWorkspace,
    private readonly taskId: string,
  ) {}

  /** By the thread's id. */
  async of(threads: ThreadOn<'lines'>[]) {
    const places: Record<string, LinesPlace> = {};
    for (const { id, subject } of threads) places[id] = await this.locate(subject);
    return places;
  }

  /** The old side holds only the lines that the change removes, so a comment there is outdated once they are back. */
  linesOf(file: FileSide) {
    const key = `${file.repositoryId} ${file.side} ${file.path}`;
    const lines = this.files.get(key) ?? (file.side === 'old' ? this.readDiff(file) : this.readFile(file));
    this.files.set(key, lines);
    return lines;
  }

  private async locate(subject: LinesSubject): Promise<LinesPlace> {
    // Under its old name, a renamed file would seem to have had all its lines removed.
    if (subject.side === 'old') return this.locateIn((await this.newPathOf(subject)) ?? subject.path, subject);
    const place = await this.locateIn(subject.path, subject);
    if (place) return place;
    const newPath = await this.newPathOf(subject);
    return newPath ? this.locateIn(newPath, subject) : null;
  }

  private async locateIn(path: string, subject: LinesSubject): Promise<LinesPlace> {
    const start = locateLines(subject, await this.linesOf({ ...subject, path }));
    return start === null ? null : { path, start };
  }

  /** Undefined unless the file was renamed. */
  private async newPathOf(file: FileSide) {
    return (await this.changedFiles(file)).find(({ previousPath }) => previousPath === file.path)?.path;
  }

  private async readFile(file: FileSide): Promise<FileLines> {
    const read = async () => this.deps.host.files.view(folderOf(this.workspace, file.repositoryId), file.path);
    const view = await read().catch(nullIfMissing);
    if (view?.kind !== 'text') return [];
    const lines = view.text.split('\n');
    // Past the viewer's cap, only what the diff shows can have been commented on.
    return view.isCut ? this.readDiff(file, lines.slice(0, -1)) : lines;
  }

  private async readDiff(file: FileSide, lines: FileLines = []) {
    const { repositoryId, path, side } = file;
    const changed = (await this.changedFiles(file)).find((each) => each.path === path);
    const input = { taskId: this.taskId, repositoryId, path, previousPath: changed?.previousPath, whole: true };
    const change = await readChange(this.deps, this.workspace, input).catch(nullIfMissing);
    const rows = change?.kind === 'text' ? change.diff.hunks.flatMap(numberLines) : [];
    for (const { kind, text, oldLine, newLine } of rows) {
      if (side === 'old' && kind === 'removed' && oldLine !== null) lines[oldLine - 1] = text;
      if (side === 'new' && newLine !== null) lines[newLine - 1] = text;
    }
    return lines;
  }

  private async changedFiles({ repositoryId }: FileSide) {
    this.changes ??= listChanges(this.deps, this.workspace, { taskId: this.taskId, limit: limits.changedFilesPage });
    return (await this.changes).find((group) => group.repositoryId === repositoryId)?.files ?? [];
  }
}
