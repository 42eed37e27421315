import { once } from 'node:events';
import { createServer } from 'node:http';

/** A task with a check, already started, that fetches from a server of the test's through the sandbox's gateway. */
export async function startDiallingTask({ api }, scratch, title) {
  const site = createServer((_request, response) => response.end('hello')).listen(0, '127.0.0.1');
  await once(site, 'listening');
  scratch.cleanups.push(() => site.close().closeAllConnections());
  const destination = `127.0.0.1:${site.address().port}`;
  const repositories = [{ path: scratch.repository() }];
  const { id: taskId } = await api.tasks.create.mutate({ title, prompt: 'Hello', agentId: 'demo', repositories });
  await api.tasks.wait.query({ taskId });
  const argv = ['curl', '--silent', '--fail', '--noproxy', '', `http://${destination}/`];
  await api.proof.saveTaskCheck.mutate({ taskId, check: { kind: 'command', name: 'Fetch', argv } });
  await api.proof.run.mutate({ taskId });
  return { taskId, destination };
}
