// Brings the work of a checkout with a repository of its own into the real one. A worktree's is there already.
import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { AppError } from '@/domain/error';
import { BRANCHES, type CheckoutState, commitsOf, hasOwnRepository, OBJECT_ID, objectsOf } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import { readThroughWorker } from '../files/read-through-worker';
import type { History } from '../git/fork-point';
import { worktreeOf } from '../git/worktree';
import type { MadeCheckoutRef } from '../host';
import { askWithPack } from './ask-with-pack';

// What comes out of a sandbox or a runner goes on to git's command line here, so only these shapes pass.
const objectId = z.string().regex(OBJECT_ID);
const historySchema = z.object({ head: objectId, merging: z.array(objectId), madeHere: z.array(objectId) });
const stateSchema = z.object({
  head: objectId,
  branch: z
    .string()
    .regex(/^[^\s-]\S*$/)
    .nullable(),
  merging: z.array(objectId).optional(),
  tree: objectId,
  index: objectId.optional(),
  copies: z.array(z.string()).optional(),
  ownRefs: z.array(z.object({ name: z.string().startsWith('refs/'), id: objectId })).optional(),
});

function parseAnswer<Shape>(schema: z.ZodType<Shape>, answer: unknown, { name }: MadeCheckoutRef) {
  const { success, data } = schema.safeParse(answer);
  if (!success)
    throw new AppError('precondition', phrase`The git directory of ${name} is damaged: HEAD names no commit.`);
  return data;
}

export async function readExportedState(
  context: HostContext,
  checkout: MadeCheckoutRef,
  options = { thorough: false },
) {
  const worker = context.workers.in(checkout.workspace);
  const worktree = worktreeOf(checkout);
  const { state, isPartial } = checkout.workspace.placement
    ? await askWithPack(context, checkout, (known) => worker.readStateWithPack(worktree, options, known))
    : await worker.readState(worktree, options);
  return { state: await exportState(context, checkout, state), isPartial };
}

export async function exportState(context: HostContext, checkout: MadeCheckoutRef, answer: CheckoutState) {
  if (!hasOwnRepository(checkout.workspace)) return answer;
  const state: CheckoutState = parseAnswer(stateSchema, answer, checkout);
  await exportObjects(context, checkout, objectsOf(state));
  return state;
}

/** An agent can move its copy of the base branch, so its commits are compared with the real one. */
export async function historyOf(context: HostContext, checkout: MadeCheckoutRef): Promise<History> {
  const { workspace, path, repository } = checkout;
  if (!hasOwnRepository(workspace)) return { directory: path, head: 'HEAD', merging: ['MERGE_HEAD'] };
  const worker = context.workers.in(workspace);
  const answer = workspace.placement
    ? await askWithPack(context, checkout, (known) => worker.readHistoryWithPack(worktreeOf(checkout), known))
    : await worker.readOwnHistory(worktreeOf(checkout));
  const history = parseAnswer(historySchema, answer, checkout);
  await exportObjects(context, checkout, commitsOf({ ...history, branch: null }));
  return { directory: repository, ...history };
}

/**
 * Only the task's own branch leaves a sandbox, wherever HEAD stands. Returns false if the real repository's could not
 * follow. `exported` saves asking the sandbox, if it is on that branch.
 */
export async function publishTaskBranch(context: HostContext, checkout: MadeCheckoutRef, exported?: CheckoutState) {
  const { workspace, repository, path, branch } = checkout;
  if (!hasOwnRepository(workspace)) return true;
  let tip = exported?.branch === branch ? exported.head : null;
  if (!tip) {
    const answer = await context.workers.in(workspace).commitOf(path, BRANCHES + branch);
    if (answer === null) return true;
    tip = parseAnswer(objectId, answer, checkout);
    await exportObjects(context, checkout, [tip]);
  }
  return context.workers.unconfined.publishBranch(repository, workspace.id, branch, tip);
}

async function exportObjects(context: HostContext, checkout: MadeCheckoutRef, ids: string[]) {
  const candidates = ids.filter((id) => id !== checkout.baseCommit);
  if (candidates.length === 0) return;
  const missing = await context.workers.unconfined.findMissingObjects(checkout.repository, candidates);
  if (missing.length > 0) await fetchObjects(context, checkout, missing);
  if (checkout.workspace.placement) context.remote?.noteExported(checkout, candidates);
}

async function fetchObjects(context: HostContext, checkout: MadeCheckoutRef, missing: string[]) {
  const { workers, layout } = context;
  const { workspace, repository, baseCommit } = checkout;
  // These go first: once the commits are there, nothing says that their large files are not.
  await exportLfsObjects(context, checkout);
  const inside = workers.in(workspace);
  const { folder, pack } = await inside.packObjects(worktreeOf(checkout), missing, baseCommit);
  const copy = join(layout.temporary, `${randomUUID()}.pack`);
  try {
    await pipeline(readThroughWorker(inside, pack), createWriteStream(copy));
    await workers.unconfined.unpackObjects(repository, copy);
  } finally {
    await Promise.all([rm(copy, { force: true }), inside.removeFolder(folder)]);
  }
}

const lfsPath = (id: string) => join('objects', id.slice(0, 2), id.slice(2, 4), id);

async function exportLfsObjects({ workers }: HostContext, checkout: MadeCheckoutRef) {
  const { workspace, gitDir, repository } = checkout;
  const inside = workers.in(workspace);
  const ids = parseAnswer(z.array(objectId), await inside.listLfsObjects(gitDir), checkout);
  if (ids.length === 0) return;
  const lfs = await workers.unconfined.findLfsFolder(repository);
  for (const id of ids.filter((each) => !existsSync(join(lfs, lfsPath(each))))) {
    const file = join(lfs, lfsPath(id));
    const draft = join(lfs, 'tmp', randomUUID());
    await mkdir(dirname(draft), { recursive: true });
    const hash = createHash('sha256');
    async function* hashed(pieces: AsyncIterable<Buffer>) {
      for await (const piece of pieces) {
        hash.update(piece);
        yield piece;
      }
    }
    try {
      await pipeline(readThroughWorker(inside, join(gitDir, 'lfs', lfsPath(id))), hashed, createWriteStream(draft));
      // An object is named after its content. Another would stand in for a file of someone else's.
      if (hash.digest('hex') !== id) continue;
      await mkdir(dirname(file), { recursive: true });
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  }
}
