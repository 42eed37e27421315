import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { git } from './scratch.js';

/** An empty repository, served on loopback by `git http-backend` to whoever has the name and password. */
export async function startGitServer(scratch, { name, password }) {
  const repository = scratch.folder();
  git(repository, 'init', '--bare');
  const authorization = `Basic ${btoa(`${name}:${password}`)}`;

  const server = createServer(async (request, response) => {
    const input = await buffer(request);
    if (request.headers.authorization !== authorization)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const [path, query = ''] = request.url.split('?');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: repository,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: name,
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers['content-type'] ?? '',
    };
    const backend = promisify(execFile)('git', ['http-backend'], { env, encoding: 'buffer' });
    // For a GET, it exits without reading its input.
    backend.child.stdin.on('error', () => {}).end(input);
    const { stdout } = await backend;
    const headEnd = stdout.indexOf('\r\n\r\n');
    const headers = stdout.subarray(0, headEnd).toString().split('\r\n');
    response.writeHead(200, Object.fromEntries(headers.map((line) => line.split(': '))));
    response.end(stdout.subarray(headEnd + '\r\n\r\n'.length));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => server.close().closeAllConnections());
  return { repository, url: `http://127.0.0.1:${server.address().port}/` };
}
