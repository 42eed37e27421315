import type { Command } from 'commander';
import { SEARCH_PAGE, type SearchPage, type SearchResult } from '@/domain/search';
import { type Api, callServer } from './client';
import { number } from './option-values';

/** The server ends a page early once it has read much, so this asks until there is something to show. */
async function search(api: Api, input: { query: string; cursor?: string; limit: number }) {
  let page = await api.search.messages.query(input);
  while (page.items.length === 0 && page.next) page = await api.search.messages.query({ ...input, cursor: page.next });
  return page;
}

function describeResult({ task, sessionId, position, speaker, createdAt, excerpt }: SearchResult) {
  const marked = excerpt.map(({ text, isMatch }) => (isMatch ? `«${text}»` : text)).join('');
  return [
    `${task.title}${task.archived ? ' (archived)' : ''}  ${task.id}`,
    `  ${speaker ?? 'Workflow'}, ${createdAt}, message ${position} of ${sessionId}`,
    `  ${marked}`,
  ].join('\n');
}

function describePage({ items, next, isIndexing }: SearchPage) {
  const paragraphs = items.length > 0 ? items.map(describeResult) : ['No message matches.'];
  if (next) paragraphs.push(`For older ones, add --cursor ${next}`);
  if (isIndexing) paragraphs.push('Messages are still being indexed, so some may be missing. Try again in a while.');
  return paragraphs.join('\n\n');
}

export function addSearchCommand(program: Command) {
  program
    .command('search <words...>')
    .description('find what people and agents said in the project’s chats, newest first')
    .option('--limit <count>', 'how many results to print', number, SEARCH_PAGE)
    .option('--cursor <cursor>', 'go on where an earlier page ended')
    .action((words: string[], { limit, cursor }: { limit: number; cursor?: string }, command) =>
      callServer(command, (api) => search(api, { query: words.join(' '), cursor, limit }), describePage),
    );
}
