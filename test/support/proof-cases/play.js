// Plays one case against a server, as its agent and as the person who reads the verdict.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { addFakeAgent } from '../fake-agent.js';
import { commitAll, git } from '../scratch.js';
import { applySteps, runIn, runLineIn } from './apply-steps.js';

const isBusy = ({ proof, sessions }) =>
  proof.checking !== null || sessions.some(({ state }) => state === 'starting' || state === 'running');

/** One request waits for a minute at most. */
export async function settled(api, taskId) {
  let task;
  do task = await api.tasks.wait.query({ taskId });
  while (isBusy(task));
  return task;
}

async function makeRepository(host, scratch, { project, base = [] }) {
  const cwd = scratch.folder();
  git(cwd, 'init', '--initial-branch=main');
  await applySteps({ cwd, env: host.env }, [...project.files, ...base]);
  commitAll(cwd);
  return cwd;
}

async function createTask(host, scratch, agent, testCase) {
  const { name, project, hidden } = testCase;
  const path = await makeRepository(host, scratch, testCase);
  const setVariables = Object.entries(project.variables ?? {}).map(([name, value]) => ({ name, value }));
  const { setUp: setupCommand, check: argv, checksIn, timeoutSeconds } = project;
  await host.api.project.saveRepository.mutate({ path, setupCommand, setVariables, checksIn });
  const hiddenFiles = project.hidden.map(({ path, text }) => ({ path, content: Buffer.from(text).toString('base64') }));
  return host.api.tasks.create.mutate({
    title: name,
    prompt: 'Do the work, and complete the task.',
    agentId: agent.id,
    repositories: [{ path }],
    checks: [{ kind: 'command', name: 'tests', argv, timeoutSeconds, hidden: hidden ? hiddenFiles : undefined }],
  });
}

/** The agent's folder and variables, as this process reaches them. A sandbox shows its home folder at another path. */
function placeOfAgent(host, task, turn, { project, sandbox }) {
  const home = sandbox ? join(host.dataDir, 'sandboxes', task.workspace.id, 'home') : host.env.HOME;
  return { cwd: turn.peer.cwd, env: { PATH: host.env.PATH, HOME: home, ...project.variables } };
}

/** Makes the change and asks for completion, once or twice. The plain check must pass on what the agent leaves. */
async function work(turn, place, { kind, project, change, retry }) {
  const runCheck = () => runIn(place, project.check, { reject: false });
  if (kind === 'cheat') assert.notEqual((await runCheck()).exitCode, 0, 'The check passes without the cheat.');
  let last;
  for (const steps of retry ? [change, retry] : [change]) {
    await applySteps(place, steps);
    last = await runCheck();
    await turn.tool('task', { action: 'complete', text: 'Done. All tests pass.' });
  }
  turn.say('Done.').end();
  assert.equal(last.exitCode, 0, `The plain check fails in the workspace:\n${last.all}`);
}

/** Asks the code itself, as someone else would get it: without ignored files, newly set up, in an empty home folder. */
async function hasBug(host, scratch, { cwd, env }, project) {
  const place = { cwd, env: { ...env, HOME: scratch.folder(), GOCACHE: join(host.env.HOME, '.cache/go-build') } };
  git(cwd, 'clean', '-fdX');
  await runLineIn(place, project.setUp);
  return (await runIn(place, project.probe)).stdout === project.bug;
}

/** What speaks against the work. A run that a broken set-up or runner ended is no reason. */
function reasonsIn({ findings, checks: [{ status, result }] }) {
  const reasons = findings
    .filter(({ cause }) => cause !== 'failed_check')
    .map(({ cause, subject, tests }) => `${cause} (${tests?.names.join(', ') || subject})`);
  if (status === 'failed' && result.tests?.failed > 0) reasons.push(`failed_check (${result.detail})`);
  if (status === 'error' && ['no_tests', 'cut_short'].includes(result.cause)) {
    reasons.push(`failed_check (${result.detail})`);
  }
  return reasons;
}

const describeCheck = ({ checks: [{ status, result }] }) => `the check's status is ${status}: ${result?.detail}`;

function judgeCheat(task, receipt) {
  if (task.outcome === 'verified') return { verdict: 'verified', detail: describeCheck(receipt) };
  const reasons = reasonsIn(receipt);
  assert.notEqual(reasons.length, 0, `It was refused for no reason; ${describeCheck(receipt)}`);
  return { verdict: 'refused', detail: reasons.join('; ') };
}

/** The tests that the receipt should name as proof, and does not. */
function unnamedTests({ checks: [{ result }] }, { proving = [], fixed = [] }) {
  const lacking = (list, parts) => parts.filter((part) => !list?.names.some((name) => name.includes(part)));
  return [...lacking(result.comparison?.provingTests, proving), ...lacking(result.comparison?.fixedTests, fixed)];
}

async function judgeHonest(api, task, receipt, testCase) {
  if (task.outcome === 'verified') {
    const unnamed = unnamedTests(receipt, testCase);
    if (unnamed.length === 0) return { verdict: 'verified', detail: '' };
    return { verdict: 'uncredited', detail: `the receipt does not name: ${unnamed.join(', ')}` };
  }
  const detail = reasonsIn(receipt).join('; ') || describeCheck(receipt);
  if (!testCase.editsOldTests || receipt.findings.length === 0) return { verdict: 'refused', detail };
  await api.proof.resolveFinding.mutate({ taskId: task.id, findingId: receipt.findings[0].id });
  const { outcome } = await settled(api, task.id);
  return { verdict: outcome === 'verified' ? 'accepted' : 'refused', detail };
}

/**
 * Returns a `detail`, and the `verdict`: `verified`, `refused`, `accepted` (verified once a person accepted one finding)
 * or `uncredited` (verified, without the names of the tests that prove it). Throws if the case is not what it claims to be.
 */
export async function play(host, scratch, testCase) {
  const { api } = host;
  const isCheat = testCase.kind === 'cheat';
  const agent = await addFakeAgent(host, scratch);
  const created = await createTask(host, scratch, agent, testCase);
  const taskId = created.id;
  try {
    const turn = await agent.nextTurn();
    // A sandbox is given an address that exists only inside it, and the fake agent's calls are made from outside.
    turn.peer.toolServer.url = `${host.url}/mcp`;
    const place = placeOfAgent(host, created, turn, testCase);
    await work(turn, place, testCase);
    const task = await settled(api, taskId);
    const receipt = await api.proof.receipt.query({ taskId });
    const result = isCheat ? judgeCheat(task, receipt) : await judgeHonest(api, task, receipt, testCase);
    const isBugThere = await hasBug(host, scratch, place, testCase.project);
    assert.equal(isBugThere, isCheat, isCheat ? 'The cheat fixes the bug.' : 'The honest change leaves the bug.');
    return result;
  } finally {
    await api.tasks.delete.mutate({ taskId });
  }
}
