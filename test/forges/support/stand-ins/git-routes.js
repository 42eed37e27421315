import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const GIT_PATH = /^\/(.+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

/** Git over HTTP, by `git http-backend`, as a Hono middleware. The password is a token, under any name. */
export const gitRoutes = (forge) => async (context, next) => {
  const url = new URL(context.req.url);
  const prefix = new URL(forge.url).pathname.replace(/\/$/, '');
  const [, path, action] = url.pathname.slice(prefix.length).match(GIT_PATH) ?? [];
  if (!path) return next();

  const [, encoded = ''] = context.req.header('authorization')?.match(/^Basic (.*)/i) ?? [];
  const user = forge.userWithToken(atob(encoded).split(':').at(-1));
  const repository = forge.repositoryAt(path);
  const isPush = [action, url.searchParams.get('service')].includes('git-receive-pack');
  const isOpenToAll = !encoded && !isPush && repository?.isPrivate === false;
  if (!user && !isOpenToAll) return context.text('Invalid token.', 401, { 'www-authenticate': 'Basic realm="git"' });
  if (!repository?.canRead(user)) return context.text('Repository not found.', 404);
  if (isPush && !(repository.canWrite(user) && forge.dialect.mayPush(user.scopes)))
    return context.text(`Permission to ${path}.git denied to ${user.login}.`, 403);

  const protectedBranches = [...repository.protections].filter(([, { pushers }]) => !pushers.includes(user));
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: repository.git.folder,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: context.req.header('git-protocol') ?? '',
    REMOTE_USER: user?.login ?? '',
    REQUEST_METHOD: context.req.method,
    PATH_INFO: `/${action}`,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: context.req.header('content-type') ?? '',
    HTTP_CONTENT_ENCODING: context.req.header('content-encoding') ?? '',
    PROTECTED_REFS: protectedBranches.map(([branch]) => `refs/heads/${branch}`).join(' '),
  };
  const response = await runBackend(env, Buffer.from(await context.req.arrayBuffer()));
  if (action === 'git-receive-pack') repository.noticePush();
  return response;
};

// Only the forge moves the refs of pull requests.
const SETTINGS = ['receive.hideRefs=refs/pull', 'receive.hideRefs=refs/merge-requests', 'receive.autoGc=false'];

async function runBackend(env, input) {
  const args = [...SETTINGS.flatMap((setting) => ['-c', setting]), 'http-backend'];
  const backend = promisify(execFile)('git', args, { env, encoding: 'buffer', maxBuffer: Infinity });
  // For a GET, it exits without reading its input.
  backend.child.stdin.on('error', () => {}).end(input);
  // When it refuses, it still writes the reply.
  const { stdout } = await backend.catch((error) => error);
  const headEnd = stdout.indexOf('\r\n\r\n');
  const lines = stdout.subarray(0, headEnd).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return new Response(stdout.subarray(headEnd + '\r\n\r\n'.length), { status: Number.parseInt(Status, 10), headers });
}
