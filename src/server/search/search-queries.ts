import { and, eq, not, sql } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { fieldError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { SearchPage, SearchResult } from '@/domain/search';
import type { SearchInput } from '@/domain/search-input';
import { findPhrases, phrasesOf, type SearchPhrase } from '@/domain/search-match';
import { among } from '../db/among';
import { type Db, readTogether } from '../db/database';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { type Candidate, findCandidates } from './candidates';
import { excerptOf } from './excerpt';
import { queryKeys } from './index-keys';
import type { SearchIndexer } from './search-indexer';
import { searchedText } from './searched-text';

/** One call reads about this much at most, and then ends its page early. Others may be waiting for the database. */
const MOST_READ = { messages: 500, characters: 500_000 };
const READ_AT_ONCE = 25;

const cursorOf = ({ saidAt, position, messageId }: Candidate) => `${saidAt}:${position}:${messageId}`;

function parseCursor(cursor: string): Candidate {
  const [saidAt, position, messageId = ''] = cursor.split(':');
  return { saidAt: Number(saidAt), position: Number(position), messageId };
}

/** An edit copies the messages before it into a new chat of the same task. They are found there, and only once. */
const isCopiedOnward = sql`${messages.position} <= coalesce((
  select (successor.origin->>'lastPosition')::int from ${sessions} successor
  where successor.id = ${sessions.replacedBy}->>'sessionId'), 0)`;

function readMessages(db: Db, projectId: string, candidates: Candidate[]) {
  const ids = candidates.map(({ messageId }) => messageId);
  const kind = sql<SearchResult['kind']>`${messages.body}->>'kind'`;
  const person = sql`coalesce(${messages.body}->>'author', ${messages.body}->>'requester')`;
  return db
    .select({
      task: { id: tasks.id, title: tasks.title, archived: tasks.archived },
      sessionId: messages.sessionId,
      messageId: messages.id,
      position: messages.position,
      kind,
      speaker: sql<string | null>`case when ${kind} = 'user' then ${person} else ${sessions.agentName} end`,
      createdAt: messages.createdAt,
      text: searchedText,
    })
    .from(messages)
    .innerJoin(sessions, eq(sessions.id, messages.sessionId))
    .innerJoin(tasks, eq(tasks.id, sessions.taskId))
    .where(and(among(messages.id, ids), eq(messages.projectId, projectId), not(isCopiedOnward)));
}

/** Each candidate with its message, newest first, read only as they are asked for. */
async function* candidateMessages(db: Db, projectId: string, groups: AsyncIterable<Candidate[]>) {
  for await (const group of groups) {
    while (group.length > 0) {
      const candidates = group.splice(0, READ_AT_ONCE);
      const rows = await readMessages(db, projectId, candidates);
      for (const candidate of candidates) {
        const message = rows.find(({ messageId }) => messageId === candidate.messageId);
        if (message) yield { candidate, message };
      }
    }
  }
}

async function readPage(db: Db, projectId: string, phrases: SearchPhrase[], { cursor, limit }: SearchInput) {
  const groups = findCandidates(db, projectId, queryKeys(projectId, phrases), cursor ? parseCursor(cursor) : null);
  const items: SearchResult[] = [];
  const read = { messages: 0, characters: 0 };
  let next: string | null = null;
  for await (const { candidate, message } of candidateMessages(db, projectId, groups)) {
    const hasReadEnough = read.messages >= MOST_READ.messages || read.characters >= MOST_READ.characters;
    if (items.length === limit || hasReadEnough) return { items, next };
    const { text, createdAt, ...fields } = message;
    const matches = findPhrases(text, phrases);
    if (matches.every((places) => places.length > 0))
      items.push({ ...fields, createdAt: createdAt.toISOString(), excerpt: excerptOf(text, matches.flat()) });
    read.messages++;
    read.characters += text.length;
    next = cursorOf(candidate);
  }
  return { items, next: null };
}

export class SearchQueries {
  constructor(
    private readonly db: Db,
    private readonly indexer: SearchIndexer,
  ) {}

  async messages(actor: Actor, input: SearchInput): Promise<SearchPage> {
    requireRole(actor, 'viewer');
    const phrases = phrasesOf(input.query);
    if (phrases.length === 0)
      throw fieldError('query', phrase`needs a letter or a digit. Punctuation and symbols are not searched.`);
    const isIndexing = !(await this.indexer.catchUp());
    return { ...(await readTogether(this.db, (db) => readPage(db, actor.projectId, phrases, input))), isIndexing };
  }
}
