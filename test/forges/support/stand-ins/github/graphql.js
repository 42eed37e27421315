import { canSee, hasRepositoryScope } from './access.js';
import { REVIEW_STATES } from './replies.js';

const PAGE_SIZE = 100;

const failure = (type, message) => ({ data: null, errors: [{ type, message }] });

function pullQuery(fieldsOf) {
  return ({ forge, user }, { owner, repo, number, cursor }) => {
    const repository = forge.repositoryAt(`${owner}/${repo}`);
    const pull = repository && canSee(user, repository) && repository.pull(number);
    if (!pull) return failure('NOT_FOUND', `Could not resolve to a PullRequest with the number of ${number}.`);
    const start = Number(cursor ?? 0);
    const end = start + PAGE_SIZE;
    const page = (nodes) => ({
      nodes: nodes.slice(start, end),
      pageInfo: { hasNextPage: end < nodes.length, endCursor: String(end) },
    });
    return { data: { repository: { pullRequest: fieldsOf(pull, page) } } };
  };
}

function draftMutation(name, isDraft) {
  return ({ forge, user }, { id }) => {
    const pull = forge.repositories.flatMap(({ pulls }) => pulls).find((candidate) => `PR_${candidate.id}` === id);
    if (!pull) return failure('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'.`);
    if (!hasRepositoryScope(user.scopes))
      return failure(
        'INSUFFICIENT_SCOPES',
        'Your token has not been granted the required scopes to execute this query.',
      );
    if (pull.author !== user && !pull.repository.canWrite(user))
      return failure('FORBIDDEN', `${user.login} does not have the correct permissions to execute \`${name}\``);
    if (pull.state !== 'open') return failure('UNPROCESSABLE', 'The pull request is closed.');
    pull.edit({ isDraft });
    return { data: { [name]: { clientMutationId: null } } };
  };
}

/** By the field that a query asks for. */
const ANSWERS = {
  reviewThreads: pullQuery((pull, page) => ({
    reviewThreads: page(
      pull.threads.map(({ isResolved, isOutdated, comments }) => ({
        isResolved,
        isOutdated,
        comments: { nodes: [{ id: `PRRC_${comments[0].id}` }] },
      })),
    ),
  })),
  latestOpinionatedReviews: pullQuery((pull, page) => ({
    latestOpinionatedReviews: page(
      pull
        .standingReviews()
        .filter(({ author }) => pull.repository.canWrite(author))
        .map(({ verdict }) => ({ state: REVIEW_STATES[verdict] })),
    ),
  })),
  convertPullRequestToDraft: draftMutation('convertPullRequestToDraft', true),
  markPullRequestReadyForReview: draftMutation('markPullRequestReadyForReview', false),
};

/** It knows only the queries that Taskproof sends. As on GitHub, an error comes with the status 200. */
export async function answerGraphql(context) {
  const { query, variables } = await context.req.json();
  const field = Object.keys(ANSWERS).find((name) => query.includes(`${name}(`));
  return context.json(
    field ? ANSWERS[field](context.var, variables) : failure('UNKNOWN', 'The stand-in lacks that query.'),
  );
}
