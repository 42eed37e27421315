import { socketClient } from '../../test/support/clients.js';
import { addFakeAgent } from '../../test/support/fake-agent.js';
import { runDemo } from '../../test/support/sample-data.js';
import { writeFiles } from '../../test/support/scratch.js';
import { invite } from '../../test/support/team.js';

/** Text that every screen must show literally, never as HTML. It holds no slash, so that it can name a file. */
export const MARKUP = '<img src=x onerror=alert(1)>';
export const TITLE = `<script>alert(2)</script> Round the totals in the cart, at the checkout and on ${'every'.repeat(8)} invoice`;
const LONG_NAME = 'Maximiliane Oyelaran-Featherstonehaugh';

const CART = 'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
const ROUNDED = CART.replace(/return (.*);/, 'return Math.round($1 * 100) / 100;');
const REPLY = `## What I found

The total is **never rounded**, as [the report](https://example.com/report) says. ${MARKUP}

| Place | Before | After |
| - | - | - |
| Cart | 899.1000000000001 | 899.10 |

\`\`\`js
${ROUNDED}\`\`\`
`;

async function addTasks({ api }, agent, repository) {
  const create = (title, fields) =>
    api.tasks.create.mutate({
      title,
      prompt: title,
      agentId: agent.id,
      repositories: [{ path: repository }],
      ...fields,
    });

  const checks = [{ kind: 'command', name: 'Lint', argv: ['sh', '-c', 'echo "3 problems"; exit 1'] }];
  const failing = await create('Tidy the imports', { checks });
  const tidying = await agent.nextTurn();
  writeFiles(tidying.peer.cwd, { 'README.md': 'tidy\n', 'jest.config.js': 'export default { bail: 1 };\n' });
  tidying.say('All is tidy.').end();
  await api.tasks.wait.query({ taskId: failing.id });
  await api.tasks.move.mutate({ taskId: failing.id, step: 'Done' });

  const asking = await create('Translate the receipts');
  const translating = await agent.nextTurn();
  await translating.tool('ask_user', { question: 'Which language comes first?', choices: ['French', 'Dutch'] });
  translating.end();

  await create('Drop the old checkout');
  const dropping = await agent.nextTurn();
  await dropping.tool('record_section', { status: 'blocked', summary: 'Stuck', blocker: 'May its tests go too?' });
  dropping.end();

  const working = await create(TITLE);
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'src/cart.js': ROUNDED, [`${MARKUP}.md`]: `# Notes\n${'wide'.repeat(40)}\n` });
  const call = (title, fields) =>
    turn.update('tool_call', { toolCallId: title, title, status: 'completed', ...fields });
  turn.update('agent_thought_chunk', { content: { type: 'text', text: 'Floats, most likely.' } });
  call('Read src/cart.js', { kind: 'read' });
  call('npm test', { kind: 'execute', status: 'failed', rawInput: { command: 'npm test' } });
  call('Edit src/cart.js', {
    kind: 'edit',
    content: [{ type: 'diff', path: 'src/cart.js', oldText: CART, newText: ROUNDED }],
  });
  turn.say(REPLY);
  await turn.tool('create_task_plan_kandev', { content: '1. Round in **one** place\n2. Test the invoices' });
  await api.chat.send.mutate({ taskId: working.id, text: 'Then look at the invoices' });
  await api.tasks.assign.mutate({ taskId: working.id, person: 'max@example.com' });
  void turn.ask('Delete the cache', { rawInput: { command: 'rm -r .cache' } });

  const waiting = await create('Plan the spring sale', { step: 'Backlog', after: [working.id] });
  await create('Choose the products', { step: 'Backlog', parentId: waiting.id });
  for (let n = 1; n <= 6; n++) await create(`Answer support ticket ${n}`, { step: 'Backlog' });

  await api.control.registerAgent.mutate({ agentId: 'echo', argv: ['cat'] });
  const attempt = await api.control.plan.mutate({
    taskId: waiting.id,
    objective: 'Reprice the catalogue',
    agentId: 'echo',
    envelope: { mutation_mode: 'workspace_write' },
  });
  await api.control.requestApproval.mutate({ id: attempt.id });
  return { failing, asking, working, waiting };
}

async function addRuns({ api }, agent, folder) {
  const schedule = (name, shape, fields) =>
    api.schedules.create.mutate({
      requestKey: name,
      name,
      prompt: 'Keep the shop tidy',
      workspace: folder,
      schedule: { type: 'now' },
      nodes: Object.entries(shape).map(([id, dependsOn]) => ({ id, prompt: id, executorId: agent.id, dependsOn })),
      ...fields,
    });
  const diamond = { audit: [], fix: ['audit'], document: ['audit'], summarise: ['fix', 'document'] };
  const planned = await schedule('Audit', diamond, {
    schedule: { type: 'cron', expression: '0 9 29 2 *', timezone: 'Asia/Tokyo' },
  });
  const finished = await schedule('Upkeep', { audit: [], fix: ['audit'] });
  for (const reply of ['Two findings', 'Both are fixed']) (await agent.nextTurn()).say(reply).end();
  const questioning = await schedule('Release', { build: [] }, { coordinator: agent.id });
  const coordinating = await agent.nextTurn();
  await coordinating.tool('request_input', { question: 'Which branch is released?' });
  coordinating.end();
  const interrupted = await schedule('Deploy', { ship: [] });
  await agent.nextTurn();
  await api.runs.cancel.mutate({ id: (await api.runs.list.query({ taskId: interrupted.id })).items[0].id });
  return { planned, finished, questioning, interrupted };
}

/** Fills a server that has only its owner with a team and its work. Returns the page of each task. */
export async function furnish(program, scratch) {
  const { api } = program;
  const agent = await addFakeAgent(program, scratch);
  const max = await invite(program, 'Max', 'member');
  await max.api.account.rename.mutate({ name: LONG_NAME });
  await invite(program, 'Vera', 'viewer');
  await api.project.create.mutate({ name: 'The website, and everything else that marketing asks for' });

  const proven = await runDemo(program);
  await api.tasks.move.mutate({ taskId: proven.id, step: 'Done' });
  const repository = scratch.repository({ 'README.md': 'hello\n', 'src/cart.js': CART }, 'shop');
  const setVariables = [
    { name: 'DATABASE_URL', value: `postgres://localhost/${'shop_'.repeat(12)}test` },
    { name: 'PAYMENT_KEY', value: 'not shown', isSecret: true },
  ];
  await api.project.saveRepository.mutate({ path: repository, setVariables });
  const tasks = {
    proven,
    ...(await addTasks(program, agent, repository)),
    ...(await addRuns(program, agent, scratch.folder())),
  };
  const socket = socketClient(program.url, max.headers);
  scratch.cleanups.push(socket.close);
  socket.api.presence.follow.subscribe({ taskId: tasks.working.id }, {});
  const pages = Object.fromEntries(Object.entries(tasks).map(([name, { id }]) => [name, `/tasks/${id}`]));
  return { agent, repository, tasks, pages, teammate: max.api };
}
