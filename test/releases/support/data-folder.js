// A sample of everything that a team keeps on disk: the data folder, and a repository that its tasks work on.
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { waitForLock } from 'fs-native-extensions';
import { PICTURE, summarise } from '../../support/sample-data.js';
import { commitAll, git, Scratch, writeFiles } from '../../support/scratch.js';
import { invite } from '../../support/team.js';
import { addWorkflow, completes, works } from '../../support/workflow.js';

/** In /tmp, another user's file can be opened only without asking to create it. */
async function openForEveryone(path) {
  if (existsSync(path)) return open(path, 'r+');
  const file = await open(path, 'a');
  await file.chmod(0o666);
  return file;
}

/**
 * The database and git record full paths, so a sample is unpacked where it was written, and nothing in it is rewritten.
 * Test runs on one machine take turns there.
 */
export async function occupySamplePlace(release) {
  const root = `/tmp/taskproof-sample-${release}`;
  const lock = await openForEveryone(`${root}.lock`);
  await waitForLock(lock.fd);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root);
  const place = new Scratch(root);
  async function leave() {
    await place.remove();
    await lock.close();
  }
  return { place, dataDir: join(root, 'data'), leave };
}

/** A checkout as its user sees it: the branch, what is staged, and every file. */
export function readCheckout(path) {
  const files = {};
  for (const name of readdirSync(path, { recursive: true }).filter((found) => !/^\.git(\/|$)/.test(found))) {
    const file = join(path, name);
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) files[name] = { link: readlinkSync(file) };
    if (stats.isFile()) files[name] = { bytes: readFileSync(file, 'latin1'), isExecutable: (stats.mode & 0o100) > 0 };
  }
  return {
    status: git(path, 'status', '--short', '--branch', '--untracked-files=all'),
    head: git(path, 'rev-parse', 'HEAD'),
    staged: git(path, 'diff', '--cached'),
    files,
  };
}

/** A commit of the task's own, and a file in each state that git knows. */
function leaveUnfinishedWork(path, name) {
  writeFiles(path, { [`${name}/committed.txt`]: 'committed\n' });
  git(path, 'add', `${name}/committed.txt`);
  git(path, 'commit', '--message=Begin');
  writeFiles(path, { 'cart.js': 'staged\n' });
  git(path, 'add', 'cart.js');
  writeFiles(path, { 'cart.js': `staged, then edited for ${name}\n`, [`${name}/café.png`]: PICTURE });
  rmSync(join(path, 'old.txt'));
  symlinkSync('../cart.js', join(path, name, 'link'));
}

async function addTask({ api }, repository, title) {
  const { id: taskId } = await api.tasks.create.mutate({
    title,
    prompt: `${title}, please`,
    agentId: 'demo',
    repositories: [{ path: repository }],
  });
  const { workspace } = await api.tasks.wait.query({ taskId });
  return { taskId, path: workspace.paths[0] };
}

/** Three turns, each after other files, and then work that no snapshot holds. */
async function addOpenTask(program, repository) {
  const { api } = program;
  const { taskId, path } = await addTask(program, repository, 'Round the totals');
  for (const draft of ['first', 'second']) {
    writeFiles(path, { 'notes.md': `${draft} draft\n` });
    await api.chat.send.mutate({ taskId, text: `After the ${draft} draft` });
    await api.tasks.wait.query({ taskId });
  }
  leaveUnfinishedWork(path, 'open');
  return { taskId, checkout: readCheckout(path) };
}

async function addArchivedTask(program, repository) {
  const { taskId, path } = await addTask(program, repository, 'Translate the receipts');
  leaveUnfinishedWork(path, 'archived');
  const checkout = readCheckout(path);
  await program.api.tasks.archive.mutate({ taskId });
  return { taskId, checkout };
}

async function addSchedule({ api }, repository) {
  const { id } = await api.schedules.create.mutate({
    requestKey: 'weekly',
    name: 'Weekly audit',
    prompt: 'Keep the shop tidy',
    workspace: repository,
    schedule: { type: 'cron', expression: '0 9 * * 1', timezone: 'Asia/Tokyo' },
    nodes: [{ id: 'audit', prompt: 'Audit', executorId: 'demo', dependsOn: [] }],
  });
  return id;
}

/** What people see of the stored work. A later release may show more. */
export async function readViews(host, { open: { taskId } }) {
  const { api } = host;
  const { items: runs } = await api.runs.list.query({});
  const { items: archived } = await api.tasks.list.query({ archived: true });
  return {
    tasks: await summarise(host),
    archived: archived.map(({ id, title, workspace }) => ({ id, title, status: workspace.status })),
    history: (await api.tasks.details.query({ taskId })).history,
    snapshots: await api.workspace.snapshots.query({ taskId }),
    schedules: (await api.schedules.list.query({})).items,
    runs: await Promise.all(runs.map(({ id }) => api.runs.get.query({ id }))),
    attempts: (await api.control.status.query({})).attempts,
    workflows: await api.workflows.list.query(),
    people: await api.team.list.query(),
  };
}

/** Adds to a server that `fill` has filled. Returns what a later release must find. */
export async function addWorkOnDisk(program, place) {
  const { api } = program;
  const repository = place.repository(
    { 'cart.js': 'original\n', 'old.txt': 'old\n', '.gitignore': '.env\n', 'run.sh': 'true\n' },
    'shop',
  );
  chmodSync(join(repository, 'run.sh'), 0o755);
  commitAll(repository);
  writeFiles(repository, { '.env': 'SECRET=sample\n' });

  const member = await invite(program, 'Max', 'member');
  const workflow = await addWorkflow(program, { Build: works, Done: completes }, { name: 'Our own' });
  const work = {
    repository,
    open: await addOpenTask(program, repository),
    archived: await addArchivedTask(program, repository),
    scheduleId: await addSchedule(program, repository),
    memberHeaders: member.headers,
    token: (await api.personalTokens.create.mutate({ name: 'A script' })).token,
    workflowFile: (await api.workflowFiles.export.query({ workflow: workflow.id })).yaml,
  };
  return { ...work, views: await readViews(program, work), writtenAt: new Date() };
}
