import { type Actor, requireRole } from '@/domain/access';
import { type Check, hasHiddenTests, runsTests, subjectOf } from '@/domain/check';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Proposal } from '@/domain/proposal';
import type { AcceptProposalInput } from '@/domain/proposal-input';
import type { Host } from '@/host/host';
import type { Db } from '../../db/database';
import { addCheck, ownedBy, readChecks } from '../../evidence/checks';
import type { EventLog } from '../../live/event-log';
import { commitOnce } from '../../live/request-key';
import { listRepositories, locateAdmitted, registerRepository } from '../../workspaces/repositories';
import { checksChanged } from '../proof-commands';
import { readWholeTree } from './committed-tree';
import { detectProjects, setUpOf } from './detect';
import { inSequence, type Project } from './project';

const MAKES_VENV = /\.venv|uv sync|VIRTUALENVS_IN_PROJECT/;

const NOTHING: Proposal = { setupCommand: null, tools: [], checks: [], missingTests: [], unreadable: [] };

/** Only what the repository lacks is proposed: a set-up if it has none, and checks if none of its own runs tests. */
async function propose(host: Host, root: string, storedSetUp: string, storedChecks: Check[]): Promise<Proposal> {
  // Hidden tests come on top of the repository's own, and do not stand in for them.
  const hasTests = storedChecks.some((check) => runsTests(check) && !hasHiddenTests(check));
  if (storedSetUp && hasTests) return NOTHING;
  const { projects, checks, missingTests, unreadable } = await detectProjects(await readWholeTree(host, root));

  /** A person's own set-up serves any proposed check but pytest's, which needs .venv. Their own checks may not use that. */
  function isNeeded(project: Project) {
    if (project.ecosystem !== 'python') return storedSetUp === '';
    if (hasTests) return storedChecks.some((check) => /\.venv|poetry/.test(subjectOf(check)));
    return storedSetUp === '' || (project.checks.length > 0 && !MAKES_VENV.test(storedSetUp));
  }
  const added = projects.filter((project) => project.setUp.length > 0 && isNeeded(project));
  // In brackets, a person's own command keeps its meaning, whatever it ends with.
  const kept = storedSetUp ? [`(${storedSetUp}\n)`] : [];
  return {
    setupCommand: added.length > 0 ? inSequence([...kept, ...added.map(setUpOf)]) : null,
    tools: [...new Set(added.map(({ tool }) => tool))],
    checks: hasTests ? [] : checks,
    missingTests: hasTests ? [] : missingTests,
    unreadable,
  };
}

/** For the repository around a path, which need not be registered yet. It stores nothing. */
export async function readProposal(deps: { db: Db; host: Host }, actor: Actor, path: string) {
  const { root } = await locateAdmitted(deps, actor, path);
  const repository = (await listRepositories(deps.db, actor.projectId)).find((known) => known.path === root) ?? null;
  const storedChecks = repository ? await readChecks(deps.db, ownedBy({ repositoryId: repository.id })) : [];
  return { root, repository, ...(await propose(deps.host, root, repository?.setupCommand ?? '', storedChecks)) };
}

/** Registers the repository if it is new. Accepting the same proposal again, under any key, changes nothing. */
export async function acceptProposal(
  { log, host }: { log: EventLog; host: Host },
  actor: Actor,
  input: AcceptProposalInput,
) {
  requireRole(actor, 'owner');
  const { projectId } = actor;
  const { setupCommand, previousSetupCommand, checksIn } = input;
  const { root } = await host.repositories.locate(input.path);
  return commitOnce(log, { projectId, operation: 'proposal.accept', input }, async (tx) => {
    // This write holds the row's lock, so a second acceptance waits here, and then sees the checks of the first.
    const stored = await registerRepository(tx, projectId, root);
    if (setupCommand !== null && ![previousSetupCommand, setupCommand].includes(stored.setupCommand)) {
      throw new AppError('conflict', phrase`The set-up command was changed since this was proposed. Look at it again.`);
    }
    const repository = await registerRepository(tx, projectId, root, {
      setupCommand: setupCommand ?? stored.setupCommand,
      checksIn: checksIn ?? stored.checksIn,
    });

    const owner = { repositoryId: repository.id };
    const present = new Set((await readChecks(tx.db, ownedBy(owner))).map(subjectOf));
    for (const check of input.checks) {
      if (!present.has(subjectOf(check))) await addCheck(tx.db, projectId, owner, check);
    }
    await checksChanged(tx, projectId, owner);
    return repository;
  });
}
