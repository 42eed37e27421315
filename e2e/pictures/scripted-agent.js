// Plays the agent in the guide's pictures, so that taking them needs no account and no model.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { join as commandLine } from 'shlex';
import { FakeAgent } from '../../test/support/fake-agent.js';
import { writeFiles, writeScript } from '../../test/support/scratch.js';
import { changedFiles, shopFiles } from './shop.js';

const modes = { currentModeId: 'default', availableModes: [{ id: 'default', name: 'Ask first' }] };

const permissionOptions = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
];

/** A server that has `folder` on its PATH finds this agent as an installed Claude Code. */
export async function startScriptedAgent(scratch) {
  const agent = await FakeAgent.start(scratch);
  agent.handlers['session/new'] = () => ({ sessionId: randomUUID(), modes });
  const folder = scratch.folder('bin');
  writeScript(folder, 'claude-agent-acp', `exec ${commandLine(agent.argv)}`);
  // Its script and its socket, which a sandbox does not hold unless they are mounted.
  const [, ...neededPaths] = agent.argv;
  return Object.assign(agent, { folder, neededPaths });
}

/** Ends once a person has allowed the edit, and the turn is over. */
export async function playChange(turn) {
  const { peer, sessionId } = turn;
  const report = (title, kind, rawOutput) =>
    turn.update('tool_call', { toolCallId: title, title, kind, status: 'completed', rawOutput });

  report('Read src/cart.js', 'read', shopFiles['src/cart.js']);
  turn.say('`shipping` charges $4.90 on every order. I will waive that from $50, and test an order of exactly $50.');

  const content = Object.entries(changedFiles).map(([file, newText]) => ({
    type: 'diff',
    path: join(peer.cwd, file),
    oldText: shopFiles[file],
    newText,
  }));
  const toolCall = { toolCallId: 'edit', title: 'Edit src/cart.js and src/cart.test.js', kind: 'edit', content };
  await peer.request('session/request_permission', { sessionId, toolCall, options: permissionOptions });
  writeFiles(peer.cwd, changedFiles);

  const { stdout } = await execa('npm', ['test'], { cwd: peer.cwd });
  report('npm test', 'execute', stdout);
  turn.say('Orders of $50 or more now ship for free. Smaller ones still pay $4.90, and both cases have a test.');
  turn.end();
}
