import { sql } from 'drizzle-orm';

/**
 * What people and agents said in a row of `messages`. It is null for tool calls and notices, and for a question that
 * only repeats the close of a reply. It can grow, but what it holds never changes.
 */
export const searchedText = sql<string>`case messages.body->>'kind'
  when 'user' then messages.text
  when 'agent' then messages.text
  when 'thought' then messages.text
  when 'question' then case when messages.body->'isInProse' is null then messages.text end
  when 'permission' then messages.body->>'plan'
  when 'form' then concat_ws(chr(10), messages.text, (
    select string_agg(part #>> '{}', chr(10)) from (values ('$.fields.label'), ('$.fields.description'), ('$.answer.values.*[*]'))
      as paths(path), jsonb_path_query(messages.body, path::jsonpath) as part))
end`;
