import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellJoin } from 'shlex';
import type { Client } from '@/domain/observed';
import { addToJson, type JsonEntry, removeFromJson } from './json-edits';
import { addToToml, removeFromToml } from './toml-edits';

/** One project-local file. Null stands for a file that does not exist. */
export interface ClientFile {
  name: string;
  add(text: string | null): string | null;
  remove(text: string): string | null;
}

/** How a client runs one of our commands. */
type Invocation = (...words: string[]) => [string, ...string[]];

const OURS = /taskproof\.js.*--data-dir/;
const isOurs = (value: unknown) => OURS.test(JSON.stringify(value));

const jsonFile = (name: string, entries: JsonEntry[]): ClientFile => ({
  name,
  add: (text) => addToJson(text ?? '', entries, isOurs),
  remove: (text) => removeFromJson(text, entries, isOurs),
});

export function clientFiles(client: Client, repository: string, invoke: Invocation): ClientFile[] {
  const [command, ...args] = invoke('mcp');
  const server: JsonEntry = { path: ['mcpServers', 'taskproof'], value: { command, args } };
  const hook = (event: string, matcher?: string): JsonEntry => ({
    path: ['hooks', event],
    isListItem: true,
    value: { ...(matcher && { matcher }), hooks: [{ type: 'command', command: shellJoin(invoke('hook', client)) }] },
  });

  switch (client) {
    case 'claude':
      return [
        jsonFile('.mcp.json', [server]),
        jsonFile('.claude/settings.local.json', [
          hook('SessionStart'),
          hook('PostToolUse', 'Bash'),
          hook('PostToolUseFailure', 'Bash'),
        ]),
      ];
    case 'codex':
      return [
        { name: '.codex/config.toml', add: (text) => addToToml(text ?? '', { command, args }), remove: removeFromToml },
        // Codex's tool hooks have no field for an exit code, so only the session hook is of use.
        jsonFile('.codex/hooks.json', [hook('SessionStart')]),
      ];
    case 'gemini':
      // Not SessionStart: its context goes before the first prompt, which Gemini then drops when it resumes.
      return [jsonFile('.gemini/settings.json', [server, hook('BeforeAgent'), hook('AfterTool', 'run_shell_command')])];
    case 'opencode': {
      const entry = { path: ['mcp', 'taskproof'], value: { type: 'local', command: [command, ...args] } };
      const [used, unused] = existsSync(join(repository, 'opencode.jsonc')) ? ['jsonc', 'json'] : ['json', 'jsonc'];
      return [
        jsonFile(`opencode.${used}`, [entry]),
        // Never added to, but an undo must clean it: an earlier onboarding may have used this file.
        { ...jsonFile(`opencode.${unused}`, [entry]), add: (text) => text },
        {
          name: '.opencode/plugins/taskproof.js',
          add(text) {
            if (text !== null && !isOurs(text)) throw new Error('It is not the one that Taskproof writes.');
            return opencodePlugin(invoke('hook', client));
          },
          remove: (text) => (isOurs(text) ? null : text),
        },
      ];
    }
  }
}

/** OpenCode's hooks are plugins. */
const opencodePlugin = (
  argv: string[],
) => `// Written by "taskproof onboard", and removed by "taskproof onboard --undo".
import { execFile } from 'node:child_process';

const [program, ...args] = ${JSON.stringify(argv)};

export const Taskproof = async ({ directory }) => ({
  async 'tool.execute.before'({ tool, sessionID }, call) {
    if (tool.startsWith('taskproof_record_')) Object.assign(call.args, { client: 'opencode', session: sessionID, directory });
  },
  async 'tool.execute.after'({ tool, sessionID, args: input }, { metadata }) {
    if (tool !== 'bash') return;
    const event = { session_id: sessionID, cwd: directory, tool_input: input, exit_code: metadata.exit };
    await new Promise((done) => execFile(program, args, done).stdin.on('error', done).end(JSON.stringify(event)));
  },
});
`;
