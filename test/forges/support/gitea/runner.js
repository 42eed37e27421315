import { ADMIN } from './server.js';

/** Plays a runner of Gitea's own CI for one repository, through the protocol that real ones speak. It runs nothing. */
export async function registerRunner({ api, target }, path) {
  async function call(method, message, headers) {
    const response = await fetch(`${target}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(message),
    });
    if (!response.ok) throw new Error(`Gitea answered ${method} with ${await response.text()}`);
    return response.json();
  }

  const { token } = await api.call(ADMIN, 'POST', `/repos/${path}/actions/runners/registration-token`);
  const { runner } = await call('Register', { name: 'test', token, labels: ['test'] });
  const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };

  return {
    /** Takes a job and fails it with that log. False if none waits. */
    async failJob(lines) {
      const { task } = await call('FetchTask', {}, headers);
      if (!task) return false;
      const time = new Date().toISOString();
      const rows = lines.map((content) => ({ time, content }));
      await call('UpdateLog', { taskId: task.id, index: 0, rows, noMore: true }, headers);
      await call('UpdateTask', { state: { id: task.id, result: 'RESULT_FAILURE', stoppedAt: time } }, headers);
      return true;
    },
  };
}
