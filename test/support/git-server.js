import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { git } from './scratch.js';

/**
 * An empty repository, served on loopback by `git http-backend` to whoever has the name and password, or without them
 * to anyone. A test can set `gate`, which is awaited at each request, and may return a status and headers to answer with.
 */
export async function startGitServer(scratch, { name, password, path: folder = '' } = {}) {
  const root = scratch.folder();
  const repository = join(root, folder);
  git(root, 'init', '--bare', '--initial-branch=main', repository);
  const authorization = name && `Basic ${btoa(`${name}:${password}`)}`;
  const remote = { repository, requests: [], gate: null };

  const server = createServer(async (request, response) => {
    const input = await buffer(request);
    remote.requests.push(request);
    const answer = await remote.gate?.(request);
    if (answer) return response.writeHead(answer.status, answer.headers).end();
    if (authorization && request.headers.authorization !== authorization)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const [path, query = ''] = request.url.split('?');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: name ?? 'anyone',
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      CONTENT_TYPE: request.headers['content-type'] ?? '',
    };
    const backend = promisify(execFile)('git', ['http-backend'], { env, encoding: 'buffer' });
    // For a GET, it exits without reading its input.
    backend.child.stdin.on('error', () => {}).end(input);
    const { stdout } = await backend;
    const headEnd = stdout.indexOf('\r\n\r\n');
    const headers = stdout.subarray(0, headEnd).toString().split('\r\n');
    const { Status = '200', ...fields } = Object.fromEntries(headers.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status, 10), fields);
    response.end(stdout.subarray(headEnd + '\r\n\r\n'.length));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => server.close().closeAllConnections());
  return Object.assign(remote, { url: `http://127.0.0.1:${server.address().port}/${folder}` });
}
