// On a runner, an answer that names new objects brings them along, which saves asking for them. Larger work goes the
// usual way, piece by piece.
import { commitsOf, objectsOf } from '@/domain/git-state';
import { runGit } from '../git/git';
import { readState } from '../git/snapshot';
import type { MadeWorktree } from '../git/worktree';
import { listLfsObjects, packInput, readOwnHistory } from './objects';

const LARGEST_PACK_BYTES = 4_000_000;

export interface PackedAnswer<Answer> {
  answer: Answer;
  /** In base64. Null if there is nothing new, or it could not be brought along. */
  pack: string | null;
}

async function withPack<Answer>(
  { path, gitDir }: MadeWorktree,
  answer: Answer,
  ids: string[],
  known: string[],
): Promise<PackedAnswer<Answer>> {
  const fresh = ids.filter((id) => !known.includes(id));
  // Large files must reach the real repository before the commits that name them.
  if (fresh.length === 0 || (await listLfsObjects(gitDir)).length > 0) return { answer, pack: null };
  const options = { input: packInput(fresh, known), maxBytes: LARGEST_PACK_BYTES };
  const { failed, stdout } = await runGit(path, ['pack-objects', '--quiet', '--revs', '--local', '--stdout'], options);
  return { answer, pack: failed ? null : stdout.toString('base64') };
}

/** `known` are commits and trees that the real repository has. */
export async function readStateWithPack(worktree: MadeWorktree, options: { thorough: boolean }, known: string[]) {
  const answer = await readState(worktree, options);
  return withPack(worktree, answer, objectsOf(answer.state), known);
}

export async function readHistoryWithPack(worktree: MadeWorktree, known: string[]) {
  const answer = await readOwnHistory(worktree);
  return withPack(worktree, answer, commitsOf({ ...answer, branch: null }), known);
}
