// A script such as a user writes: it runs every command with --json, and notes the fields of each reply.
import { delimiter } from 'node:path';
import { TestForge } from '../../forges/support/forge.js';
import { copySamples } from '../../support/agent-logs.js';
import { addFakeAgent } from '../../support/fake-agent.js';
import { Program } from '../../support/program.js';
import { waitUntil } from '../../support/sample-data.js';
import { commitAll, git, writeFiles, writeScript } from '../../support/scratch.js';
import { claimOwner, invite } from '../../support/team.js';

/** These print no JSON value. `mcp` speaks for the tools, and `hook` in the format of the agent that calls it. `runner` only logs. */
export const WITHOUT_REPLY = ['mcp', 'hook', 'runner'];

const WORKFLOW = `version: 2
type: kandev_workflow
workflows:
  - name: NAME
    steps:
      - {name: Work, position: 0, complete_task_on_enter: false, events: {on_enter: [{type: auto_start_agent}]}}
      - {name: Done, position: 1, complete_task_on_enter: true}
`;

/** A value's type at each path. A null promises only that its field is there. */
function fieldsOf(value, path = 'reply', fields = {}) {
  if (value === null) {
    fields[path] ??= null;
  } else if (Array.isArray(value)) {
    fields[path] = 'array';
    for (const item of value) fieldsOf(item, `${path}[]`, fields);
  } else {
    fields[path] = typeof value;
    if (typeof value === 'object')
      for (const [name, field] of Object.entries(value)) fieldsOf(field, `${path}.${name}`, fields);
  }
  return fields;
}

async function setUp({ run, program, scratch, repository, agent }) {
  await run('agent add', 'mine', '--name', 'Mine', '--', ...agent.argv);
  await run('agent check', 'mine');
  await run('agent install', 'gemini');
  await run('agent list');
  await run('agent remove', 'mine');
  await run('repo', repository, '--setup', 'true');
  await run('repo fetch', repository);
  const added = await run('repo add', scratch.repository());
  await run('repo list');
  await run('repo remove', added.id);

  await claimOwner(program);
  await invite(program, 'Max', 'member');
  const invitation = await run('team invite', '--note', 'For Vera');
  await run('team list');
  await run('team withdraw', invitation.id);
  await run('team role', 'max@example.com', 'viewer');
  await run('team remove', 'max@example.com');
  await run('project create', 'Website');
  await run('project list');
  await run('pair');
  await run('recover');

  const token = await run('ci-token create', 'Builder');
  await run('ci-token list');
  await run('ci-token revoke', token.id);
}

async function workflows({ run, program, repository }) {
  writeFiles(program.cwd, { 'mine.yml': WORKFLOW.replace('NAME', 'Mine') });
  await run('workflow import --preview', 'mine.yml');
  await run('workflow import', 'mine.yml');
  await run('workflow export', 'Mine');
  writeFiles(repository, { '.taskproof/workflows/team.yml': WORKFLOW.replace('NAME', 'Synced') });
  commitAll(repository);
  await run('workflow sync set', repository);
  await run('workflow sync run');
  await run('workflow sync status');
  await run('workflow list');
  await run('workflow sync remove');
}

async function tasks({ run, program, repository, agent }) {
  const fields = ['--repo', repository, '--agent', agent.id, '--title', 'Greet', '--prompt', 'Say hello'];
  const { id } = await run('task create', ...fields, '--step', 'Backlog');
  /** A reply would otherwise depend on how far the work behind the command before it has come. */
  const settled = () => program.api.tasks.wait.query({ taskId: id });
  await run('task assign', id, 'owner@example.com');
  await run('task move', id, 'Review');
  const { items: checks } = await run('check add', '--task', id, '--', 'grep', '-q', 'bonjour', 'README.md');

  await run('chat send', id, 'Begin');
  const turn = await agent.nextTurn();
  const asked = turn.ask();
  await waitUntil(async () => (await program.api.tasks.get.query({ taskId: id })).sessions[0].asking);
  await run('chat answer', id, 'allow_once');
  await asked;
  writeFiles(turn.peer.cwd, { 'README.md': 'hallo\n' });
  turn.say('Done').end();
  await run('task wait', id);
  await run('check run', id);
  await run('check list', '--task', id);
  await run('attention');
  await run('check send', id);
  await agent.nextTurn();
  await program.api.chat.send.mutate({ taskId: id, text: 'Queued' });
  await run('chat log', id);
  await run('chat stop', id);
  (await agent.nextTurn()).end();
  await settled();
  const { findings } = await run('receipt', id);
  await run('check resolve', id, findings[0].id, 'It is Dutch');
  await run('check remove', checks[0].id);
  await settled();

  await run('workspace restore', id);
  for (const name of ['commit', 'push', 'pull-request', 'merge']) await run(`task ${name}`, id);
  await run('workspace recreate', id);
  await run('workspace skip-setup', id);
  for (const command of ['chat end', 'chat resume', 'task cancel', 'task reopen', 'chat restart']) {
    await run(command, id);
    await settled();
  }
  await run('chat new', id, agent.id);
  await settled();
  await run('task show', id);
  await run('task list');
  await run('task fail', id);
  await run('capacity status');
  await run('capacity disk');
  await run('capacity free', id);
  await run('capacity free-after', '7');
  await run('task archive', id);
  await run('task unarchive', id);
  await settled();
  await run('task delete', id);
}

async function attempts({ run, scratch }) {
  await run('control register-workspace', '--root', scratch.folder(), '--workspace-id', 'site');
  await run('control register-agent', '--agent-id', 'echo', '--argv-json', '["cat"]');
  const plan = ['--objective', 'Look', '--agent-id', 'echo', '--workspace-id', 'site'];
  const envelope = ['--permission-envelope-json', '{"mutation_mode": "workspace_write"}'];
  const { id } = await run('control plan', ...plan, ...envelope);
  await run('control request-approval', id);
  await run('control decide-approval', id, 'approve');
  await run('control launch', id);
  await run('control output', id);
  await run('control cancel', (await run('control retry', id)).id);
  await run('control reconcile');
  await run('control status');
}

async function usage({ run, program, repository }) {
  copySamples(program.env.HOME, ['claude', 'gemini']);
  await run('usage import');
  await run('usage report');
  await run('usage scoreboard');
  await run('usage export');
  await run('usage price', 'a-model', '--input', '1', '--output', '2');

  // A session can be continued only where its folder is still there.
  const session = { client: 'gemini', session: 'from-a-terminal', directory: repository };
  await program.api.observed.hookResult.mutate({ ...session, name: 'npm test', exitCode: 0 });
  const [newest, first, second] = (await program.api.tasks.list.query({ observed: true })).items;
  await run('usage rename', first.id, 'Mine');
  await run('usage link', second.id, first.id);
  const { items } = await run('usage sessions', first.id);
  await run('usage unlink', first.id, items.at(-1).id);
  await run('usage continue', newest.id);
  await run('usage off');
}

async function conversations({ run, program, scratch, repository }) {
  const [agent, other] = [await addFakeAgent(program, scratch), await addFakeAgent(program, scratch)];
  const { id } = await run(
    'task create',
    '--repo',
    repository,
    '--agent',
    agent.id,
    '--title',
    'Talk',
    '--prompt',
    'Hi',
  );
  const settled = (taskId = id) => program.api.tasks.wait.query({ taskId });
  const turn = await agent.nextTurn();
  const requestedSchema = { type: 'object', properties: { colour: { type: 'string' } } };
  for (const [command, ...answers] of [['chat fill', 'colour=red'], ['chat decline']]) {
    const form = { sessionId: turn.sessionId, mode: 'form', message: 'Which?', requestedSchema };
    const reply = turn.peer.request('elicitation/create', form);
    await waitUntil(async () => (await program.api.tasks.get.query({ taskId: id })).sessions[0].asking);
    await run(command, id, ...answers);
    await reply;
  }
  turn.say('Marzipan').end();
  await settled();
  await run('search', 'marzipan');

  const fork = await run('chat fork', id, 'Otherwise');
  (await agent.nextTurn()).end();
  await settled(fork.id);
  await run('chat edit', id, 'Hello');
  (await agent.nextTurn()).fail({ code: -32603, message: 'You have hit your usage limit. Try again in 2 hours.' });
  await settled();
  await run('limit continue', id);
  await run('limit cancel', id);
  await run('limit switch', id, other.id);
  (await other.nextTurn()).end();
  await settled();
}

async function races({ run, program, scratch, repository }) {
  const [agent, rival] = [await addFakeAgent(program, scratch), await addFakeAgent(program, scratch)];
  const fields = ['--repo', repository, '--title', 'Compete', '--prompt', 'Say hello'];
  const { id } = await run('task create', ...fields, '--agent', agent.id, '--race', rival.id);
  for (const turn of [await agent.nextTurn(), await rival.nextTurn()]) {
    writeFiles(turn.peer.cwd, { 'greeting.txt': 'hello\n' });
    turn.end();
  }
  await program.api.tasks.wait.query({ taskId: id });
  const { entrants } = await run('race show', id);
  await run('race diff', id, entrants[0].id);
  await run('race pick', id, entrants[0].id);
  await program.api.tasks.wait.query({ taskId: id });
}

async function sandbox({ run }) {
  await run('sandbox status');
  await run('sandbox network', 'list');
  await run('sandbox allow', 'localhost:1');
  await run('sandbox disallow', 'localhost:1');
  await run('sandbox mount', '/usr/share');
  await run('sandbox unmount', '/usr/share');
  await run('sandbox on');
  await run('sandbox off');
}

async function runners({ run }) {
  const { id } = await run('runners add', 'builder', '--label', 'linux');
  await run('runners edit', 'builder', '--name', 'big builder', '--label', 'gpu');
  await run('runners drain', id);
  await run('runners resume', id);
  await run('runners list');
  await run('runners revoke', id);
}

async function forges({ run, note, program, scratch }) {
  const forge = await TestForge.start(scratch, 'github');
  const adding = program.run(['--json', 'forge', 'add', 'github', '--url', forge.url]);
  adding.stdin.end(forge.bot.token);
  note('forge add', JSON.parse((await adding).stdout));
  await run('forge list');
  await run('forge webhook');

  const hosted = await forge.createRepository();
  const { path } = await run('repo add', await hosted.clone(scratch));
  const issue = await hosted.openIssue();
  await run('issue list', path);
  await run('issue label', path);
  const agent = await addFakeAgent(program, scratch);
  const { id } = await run('task create', '--issue', issue.url, '--agent', agent.id);
  const settled = () => program.api.tasks.wait.query({ taskId: id });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'README.md': 'hallo\n' });
  turn.end();
  await settled();
  await run('task pull-request', id);
  await hosted.comment((await hosted.pulls())[0].number, 'Why Dutch?');
  await run('task refresh', id);
  const { items: threads } = await run('review list', id);
  await run('review reply', id, threads[0].id, 'Why not?');
  await run('review send', id);
  (await agent.nextTurn()).end();
  await settled();
  await run('task merge-when-ready', id);
  await hosted.commit('main', { 'other.txt': 'moved\n' });
  await run('task update', id);
  const { branch } = (await hosted.pulls())[0];
  const delivery = async () => (await program.api.pullRequests.refresh.mutate({ taskId: id })).delivery[0];
  for (const command of ['task push-again', 'task take-remote']) {
    await waitUntil(async () => (await delivery()).update === null);
    await hosted.commit(branch, { 'README.md': `${command}\n` }, { from: 'main', force: true });
    await waitUntil(async () => (await delivery()).remoteChange?.kind === 'rewritten');
    await run(command, id);
  }
  await settled();
  await run('forge remove', forge.url);
}

async function operations({ run, program, repository }) {
  await run('backup', 'copy');
  await program.kill('SIGTERM');
  await run('restore', 'copy', '--replace');
  program.cwd = repository;
  await run('start', '--port', '0');
  await run('onboard');
  await run('status');
  await run('repair');
  await run('onboard --undo');
  await run('stop');
}

/** Gives `{command, fields}` for each command. */
export async function runEveryCommand(scratch) {
  const bin = scratch.folder();
  writeScript(bin, 'gh', 'echo https://forge.invalid/pull/1');
  writeScript(bin, 'npm', 'true');
  const program = await Program.create(scratch, { PATH: [bin, process.env.PATH].join(delimiter) });
  scratch.cleanups.push(() => program.run(['stop']));
  await program.serve('--public-url', 'https://tasks.invalid');
  const agent = await addFakeAgent(program, scratch);
  writeScript(bin, 'gemini', `exec ${agent.argv.join(' ')}`);
  const repository = scratch.repository();
  const remote = scratch.folder();
  git(remote, 'init', '--bare');
  git(repository, 'remote', 'add', 'origin', remote);

  const replies = [];
  const note = (command, reply) => replies.push({ command, fields: fieldsOf(reply) });
  async function run(command, ...args) {
    const reply = await program.json(...command.split(' '), ...args);
    if (reply.error) throw new Error(`"taskproof ${command}" failed: ${reply.error.message}`);
    note(command, reply);
    return reply;
  }
  note('serve', program.announced);
  note('an unknown command', await program.json('no-such-command'));
  for (const part of [
    setUp,
    workflows,
    tasks,
    attempts,
    usage,
    conversations,
    races,
    sandbox,
    runners,
    forges,
    operations,
  ])
    await part({ run, note, program, scratch, repository, agent });
  return replies;
}
