// What GitHub's REST API cannot do or tell.

import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { phrase } from '@/domain/phrase';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { away, hostOf, notFound, rateLimited } from './failures';
import { repositoryAt } from './github-api';
import { retryTime } from './retry-time';

const pullQuery = (list: string, filter: string, fields: string) => `
  query ($owner: String!, $repo: String!, $number: Int!, $cursor: String) {
    repository(owner: $owner, name: $repo) {
      pullRequest(number: $number) {
        ${list}(first: 100, after: $cursor${filter}) {
          nodes { ${fields} }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }`;

const draftMutation = (name: string) => `
  mutation ($id: ID!) {
    ${name}(input: { pullRequestId: $id }) { clientMutationId }
  }`;

const QUERIES = {
  reviewThreads: pullQuery('reviewThreads', '', 'isResolved isOutdated comments(first: 1) { nodes { id } }'),
  // Anyone may review in a public repository, but only writers' reviews count.
  latestOpinionatedReviews: pullQuery('latestOpinionatedReviews', ', writersOnly: true', 'state'),
};

interface Nodes {
  reviewThreads: { isResolved: boolean; isOutdated: boolean; comments: { nodes: { id: string }[] } };
  latestOpinionatedReviews: { state: string };
}

interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** What Octokit throws for a reply that has the status 200 and lists errors. */
const errorReply = z.object({
  headers: z.record(z.string(), z.string()),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).min(1),
});

export class GitHubGraphql {
  constructor(
    private readonly octokit: Octokit,
    private readonly connection: ForgeConnection,
  ) {}

  async listOfPull<List extends keyof Nodes>(list: List, path: string, number: number) {
    const nodes: Nodes[List][] = [];
    let cursor: string | null = null;
    do {
      const variables = { ...repositoryAt(path), number, cursor };
      const data: { repository: { pullRequest: Record<List, Page<Nodes[List]>> } } = await this.ask(
        QUERIES[list],
        variables,
      );
      const page = data.repository.pullRequest[list];
      nodes.push(...page.nodes);
      cursor = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    } while (cursor !== null);
    return nodes;
  }

  async setDraft(id: string, isDraft: boolean) {
    await this.ask(draftMutation(isDraft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview'), { id });
  }

  private async ask<Data>(query: string, variables: Record<string, unknown>) {
    try {
      return await this.octokit.graphql<Data>(query, variables);
    } catch (error) {
      const reply = errorReply.safeParse(error);
      throw reply.success ? this.failureOf(reply.data) : error;
    }
  }

  private failureOf({ headers, errors }: z.infer<typeof errorReply>) {
    const { connection } = this;
    const host = hostOf(connection);
    const type = errors[0]?.type;
    const words = errors[0]?.message.replaceAll(connection.token, '[token]');
    switch (type) {
      case 'RATE_LIMIT':
      case 'RATE_LIMITED': {
        const retryAt = retryTime(new Headers(headers), connection.clock.now());
        return rateLimited(host, retryAt);
      }
      case 'FORBIDDEN':
      case 'INSUFFICIENT_SCOPES':
        return new ForgeError('scope', phrase`${host} does not allow this token to do that. It said: ${words ?? ''}`);
      case 'NOT_FOUND':
        return notFound(host);
      case 'UNPROCESSABLE':
        return new ForgeError('refused', phrase`${host} refused: ${words ?? ''}`);
      default:
        return away(connection, phrase`answered with an error. It said: ${words ?? ''}`);
    }
  }
}
