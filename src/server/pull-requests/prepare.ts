import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { and, eq } from 'drizzle-orm';
import { withoutReferences } from '@/domain/commit-text';
import { AppError } from '@/domain/error';
import type { ForgeLink } from '@/domain/forge';
import { phrase } from '@/domain/phrase';
import { bodyOfTemplate } from '@/domain/pull-request-body';
import { BODY_CHARACTERS, TITLE_CHARACTERS } from '@/domain/pull-request-input';
import { storableText } from '@/domain/storable';
import { issues } from '../db/schema/issues';
import type { BranchAddress } from '../forges/forge-client';
import type { TaskRow } from '../tasks/task-row';
import type { MadeCheckout } from '../workspaces/workspace-row';
import type { PullRequestDeps } from './deps';

const TEMPLATE_NAME = 'pull_request_template.md';
/** Where GitHub, Gitea, Forgejo and GitLab look. */
const TEMPLATES = [
  ['.github', TEMPLATE_NAME],
  ['.gitea', TEMPLATE_NAME],
  ['.forgejo', TEMPLATE_NAME],
  ['', TEMPLATE_NAME],
  ['docs', TEMPLATE_NAME],
  ['.gitlab/merge_request_templates', 'default.md'],
] as const;

/** Which branch would go into which, as the forge names them. */
export interface BranchOnForge extends ForgeLink {
  base: string;
  head: BranchAddress;
}

/** Null if the base is on none of the project's forges. */
export async function locateOnForge(
  { host, forges }: PullRequestDeps,
  checkout: MadeCheckout,
): Promise<BranchOnForge | null> {
  const { projectId } = checkout.workspace;
  const { name, baseRef } = checkout;
  if (checkout.forgeId === null) return null;
  const { base, head } = await host.delivery.locateBranches(checkout);
  if (!base) {
    throw new AppError(
      'precondition',
      phrase`A pull request needs a branch as its base, and ${baseRef} of ${name} is none. Use Push instead.`,
    );
  }
  const baseLink = await forges.locate(projectId, base.url);
  if (baseLink?.forgeId !== checkout.forgeId) return null;
  const headLink = await forges.locate(projectId, head.url);
  if (headLink?.forgeId !== baseLink.forgeId) {
    throw new AppError(
      'precondition',
      phrase`${name} pushes to a remote that is not on the same forge as its base. Change git’s pushRemote or pushDefault.`,
    );
  }
  return { ...baseLink, base: base.branch, head: { path: headLink.path, branch: head.branch } };
}

/** The text that a new pull request starts with. `summary` takes the place of the repository's template. */
export async function proposeText(
  deps: PullRequestDeps,
  task: TaskRow,
  checkout: MadeCheckout,
  path: string,
  summary?: string,
) {
  const isOfTask = and(eq(issues.taskId, task.id), eq(issues.repositoryId, checkout.repositoryId));
  const [issue] = await deps.db.select({ number: issues.number }).from(issues).where(isOfTask);
  // The same number is another issue in another repository.
  const prefix = path.toLowerCase() === checkout.forgePath?.toLowerCase() ? '' : checkout.forgePath;
  const parts = [issue && `Closes ${prefix}#${issue.number}`, summary ?? (await readTemplate(deps, checkout))];
  // A forge acts on "closes #1" in a title too, and an issue's title is anyone's to write.
  const title = task.issue ? withoutReferences(task.title) || `Issue ${task.issue.number}` : task.title;
  return {
    title: title.slice(0, TITLE_CHARACTERS).toWellFormed(),
    body: parts.filter(Boolean).join('\n\n').slice(0, BODY_CHARACTERS).toWellFormed(),
    isDraft: false,
  };
}

/** From the base, since the task's own copy is an agent's to write. */
async function readTemplate({ host }: PullRequestDeps, { repository, forkCommit, baseCommit }: MadeCheckout) {
  for (const [folder, name] of TEMPLATES) {
    const files = await host.repositories.listCommitted(repository, forkCommit ?? baseCommit, folder);
    const file = files?.find((each) => each.name.toLowerCase() === name && !each.isLink);
    if (!file) continue;
    const text = legacyHookDecode(await host.repositories.readBlob(repository, file.blob), 'utf-8');
    return bodyOfTemplate(storableText(text));
  }
  return '';
}
