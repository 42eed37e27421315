import { TestForge } from '../../test/forges/support/forge.js';
import { writeFiles } from '../../test/support/scratch.js';
import { test as base } from './fixtures.js';

const files = {
  'src/price.txt': '41\n',
  'tests/price.sh': 'grep -qx 42 src/price.txt\n',
  '.github/pull_request_template.md': '## Why\n\n## How it was tested\n',
};
const checks = [{ kind: 'command', name: 'tests', argv: ['sh', 'tests/price.sh'] }];

/** A repository on the GitHub stand-in, which the project has as its forge, and a way to tasks that mend its price. */
export async function hostShop({ api }, scratch, agent) {
  const forge = await TestForge.start(scratch, 'github');
  await forge.addTo(api);
  const hosted = await forge.createRepository(files, { name: 'store' });
  // A repository is named after its folder.
  const path = await hosted.clone({ folder: () => scratch.folder('store') });
  await api.project.saveRepository.mutate({ path });

  /** A task whose agent has made the change, and whose checks have run. */
  async function workedTask(title, fields, change = { 'src/price.txt': '42\n' }) {
    const input = { title, prompt: title, agentId: agent.id, repositories: [{ path }], checks, ...fields };
    const { id: taskId } = await api.tasks.create.mutate(input);
    const turn = await agent.nextTurn();
    const write = (changed) => writeFiles(turn.peer.cwd, changed);
    write(change);
    turn.say('The price is 42 now.').end();
    await api.tasks.wait.query({ taskId });
    return { taskId, write };
  }

  return { forge, hosted, path, workedTask };
}

export const test = base.extend({
  async shop({ program, scratch, agent }, use) {
    const shop = await hostShop(program, scratch, agent);
    await use(shop);
    // The server outlives the stand-in, and would go on asking it.
    await program.api.forges.remove.mutate({ forgeId: shop.forge.id });
  },
});
