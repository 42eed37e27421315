import { readdirSync, readFileSync } from 'node:fs';
import compile from '@eloqnt/icu-minify/compile';
import { describe, expect, test } from 'vitest';
import { languages, preferredLanguage } from './languages';

const [SELECT, PLURAL, NUMBER] = [1, 2, 4];

const flatten = (messages, path = []) =>
  typeof messages === 'string'
    ? [[path.join('.'), messages]]
    : Object.entries(messages).flatMap(([key, inner]) => flatten(inner, [...path, key]));

/** What a compiled message asks of its caller. A plural and a number ask the same, as not every language has plurals. */
function needs(nodes) {
  if (!Array.isArray(nodes)) return [];
  return nodes.filter(Array.isArray).flatMap(([name, type, ...rest]) => {
    if (type === undefined) return [name];
    if (type === NUMBER) return [`${name}: number`];
    if (type === PLURAL) return [`${name}: number`, ...Object.values(rest[0]).flatMap(needs)];
    if (type === SELECT) return [`${name}: ${Object.keys(rest[0]).sort()}`, ...Object.values(rest[0]).flatMap(needs)];
    return typeof type === 'number' && type > 0 ? [`${name}: date`] : [`<${name}>`, ...needs([type, ...rest])];
  });
}

const argumentsOf = (message) => [...new Set(needs(compile(message)))].sort();
async function catalogueOf({ load, loadExtras, loadScreens, loadReceipt, loadNotices }) {
  const parts = await Promise.all([load(), loadExtras(), loadScreens(), loadReceipt(), loadNotices()]);
  return new Map(parts.flatMap((part) => flatten(part)));
}
const english = await catalogueOf(languages.en);

test('arguments are found at any depth', () => {
  expect(argumentsOf('{a, plural, one {<b>{c}</b>} other {{d, select, x {#} other {{e, date}}}}}')).toEqual([
    '<b>',
    'a: number',
    'c',
    'd: other,x',
    'e: date',
  ]);
});

describe.each(Object.keys(languages).filter((code) => code !== 'en'))('the catalogue %s', async (code) => {
  const translated = await catalogueOf(languages[code]);

  test('has the keys of the English one, and no others', () => {
    const missing = [...english.keys()].filter((key) => !translated.has(key));
    const extra = [...translated.keys()].filter((key) => !english.has(key));
    expect({ missing, extra }).toEqual({ missing: [], extra: [] });
  });

  test('takes the same arguments in each message', () => {
    const shared = [...english.keys()].filter((key) => translated.has(key));
    const argumentsIn = (messages) => Object.fromEntries(shared.map((key) => [key, argumentsOf(messages.get(key))]));
    expect(argumentsIn(translated)).toEqual(argumentsIn(english));
  });

  test('leaves no sentence in English', () => {
    expect(
      [...translated].filter(([key, text]) => text === english.get(key) && /^[\w’]+( [\w’]+){2}/.test(text)),
    ).toEqual([]);
  });
});

/** The files that read a message of that part of the catalogue. */
function usersOf(part) {
  const use = new RegExp(`(useTranslations|\\bt|\\bt\\.rich)\\(['\`](${Object.keys(part).join('|')})(\\.|'\\);)`);
  return readdirSync('src/ui', { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path))
    .filter((path) => use.test(readFileSync(`src/ui/${path}`, 'utf8')));
}

test('only what loads the screens’ part of the catalogue uses it', async () => {
  const loadsIt = [
    /^(agent-accounts|settings|sandbox|runners|workflows|workflow-editor|control|proposal)\//,
    /^(forges|repositories|feedback|intake|delivery|preview|terminal)\//,
    /^(comments\/(?!note-mode)|reviews\/(?!review-button))/,
    /^runs\/(?!run-chat-banner|use-slot-time)/,
    /^search\/(search-screen|result-row)/,
    /^board\/(welcome|new-task-dialog|use-create-task|check-fields|repository-fields)/,
    /^proof\/(check-|hidden-files-field|fix-attempts-select|run-details)/,
    /^(observed|needs-you)\//,
    /^usage\/(?!usage-figures)/,
    /^workspace\/(failure-panel|failure-detail|workspace-notes|archive-dialog)/,
    /^account\/((join|setup|sign-in)-screen|account-form|fields)/,
    /^usage-limits\/(?!limit-look)/,
    /^changes\/(rewind|change-(list|tools)|changed-file|diff-table|file-(diff|facts)|gap-bar)/,
    /^changes\/(image-change|news-since-look|revert-dialog|viewed-button)/,
    /^files\//,
    /^(chat\/queue|task\/task-plan)/,
    /^(palette\/shortcut-sheet|task-list\/task-list-screen)/,
    /^chat\/((resend|fork)-dialog|form-)/,
    /^task\/((edit|delete)-task-dialog|details-panel|task-history|relations|dependency-dialog|task-picker|early-completion-dialog|agent-field)/,
    /^capacity\/(capacity-settings|disk-settings|workspace-disk-row)/,
    /^race\/(?!race-(badge|banner))/,
    /-section\.tsx$|(push-row|shared-link)\.tsx$/,
  ];
  const users = usersOf(await languages.en.loadScreens());
  expect(users).toContain('workflows/workflows-screen.tsx');
  expect(users.filter((path) => !loadsIt.some((pattern) => pattern.test(path)))).toEqual([]);
});

test('nothing that a task’s page always shows uses the extras’ part of the catalogue', async () => {
  const loadsIt = [
    /^(board|task-list|needs-you|settings|account|agent-accounts|preview|proof|race|usage|terminal)\//,
    /^palette\/(palette|settings-commands|shortcut-sheet|key-sequence)\./,
    /^task\/(hold-banner|pending-move-actions|override-button|delivery-badges)/,
    /^chat\/(archived-banner|closed-banner|not-started|new-agent-dialog)/,
    /^(workspace\/no-files|kit\/copyable|team\/projects-section|shell\/use-language-name)/,
  ];
  const users = usersOf(await languages.en.loadExtras());
  expect(users).toContain('task/hold-banner.tsx');
  expect(users.filter((path) => !loadsIt.some((pattern) => pattern.test(path)))).toEqual([]);
});

test('only the proof’s own components use the receipt’s part of the catalogue', async () => {
  const users = usersOf(await languages.en.loadReceipt());
  expect(users).toContain('proof/result-card.tsx');
  expect(users.filter((path) => !path.startsWith('proof/'))).toEqual([]);
});

test('only a notice’s row uses the notices’ part of the catalogue', async () => {
  expect(usersOf(await languages.en.loadNotices())).toEqual(['chat/notice-row.tsx']);
});

test.each([
  [['zh-CN', 'en'], 'zh'],
  [['fr', 'zh-TW', 'en'], 'zh'],
  [['en-GB', 'zh'], 'en'],
  [['fr'], 'en'],
  [[], 'en'],
])('a browser that prefers %j gets %s', (tags, language) => expect(preferredLanguage(tags)).toBe(language));
