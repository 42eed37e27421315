// GitLab's description is not on npm. So its replies are written out as TypeScript, and compiled against gitbeaker's types.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const TYPES_FILE = fileURLToPath(new URL('./reply-types.ts', import.meta.url));

/** By the end of a path. A list has that type in each item. */
const TYPES = [
  [/\/users?$/, 'User'],
  [/\/personal_access_tokens\/self$/, 'Token'],
  [/\/projects(\/[^/]+)?$/, 'Project'],
  [/\/members\/all\/\d+$/, 'Member'],
  [/\/issues(\/\d+)?$/, 'Issue'],
  [/\/resource_label_events$/, 'LabelEvent'],
  [/\/merge_requests(\/\d+(\/merge)?)?$/, 'MergeRequest'],
  [/\/reviewers$/, 'Reviewer'],
  [/\/approvals$/, 'Approvals'],
  [/\/discussions$/, 'Discussion'],
  [/\/notes$/, 'Note'],
  [/\/statuses(\/\w+)?$/, 'Status'],
];

function statementsFor({ url, status, reply }) {
  if (status >= 300 || reply === undefined) return [];
  const [, type = 'NoTypeIsListedForThisPath'] = TYPES.find(([end]) => end.test(url.pathname)) ?? [];
  return [reply].flat().map((item) => `(${JSON.stringify(item)}) satisfies Reply.${type};`);
}

/** What the compiler says about the replies in those `{ url, status, reply }`. */
export async function problemsOfAll(exchanges) {
  const statements = [...new Set(exchanges.flatMap(statementsFor))];
  if (statements.length === 0) return [];
  const folder = mkdtempSync(join(tmpdir(), 'tp-replies-'));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    types: [],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(
    join(folder, 'replies.ts'),
    [`import type * as Reply from ${JSON.stringify(TYPES_FILE)};`, ...statements].join('\n'),
  );
  const { failed, all } = await execa('tsc', ['--project', folder], { preferLocal: true, all: true, reject: false });
  rmSync(folder, { recursive: true });
  return failed ? all.split('\n').map((line) => line.replace(/^.*replies\.ts\(\d+,\d+\): /, '')) : [];
}
