import type { Environment } from '@/common/environment';
import { GATEWAY_URL } from '../network/address';
import { PACKAGE_CACHE, SANDBOX_HOME } from './paths';
import { rustupHome } from './toolchains';

/** These name sockets, settings and caches of the person who runs the server, which a sandbox does not have. */
const PERSONAL =
  /^(SSH_AUTH_SOCK|TMPDIR|XDG_.*|GNUPGHOME|GIT_SSH.*|GIT_CONFIG_.*|CARGO_HOME|GOPATH|GOBIN|GOMODCACHE|GRADLE_USER_HOME|COREPACK_HOME|DENO_DIR|PNPM_HOME|BUN_INSTALL|CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME)$/;
/** The server's own may hold a password. */
const PROXY = /^(https?|all|no)_proxy$/i;

/** The sandbox's own loopback, where tests start their servers. */
const DIRECT = 'localhost,127.0.0.1,::1';

/** Only downloads. A whole cache folder would also share programs, settings and agents’ logs between workspaces. */
const CACHES = {
  npm_config_cache: `${PACKAGE_CACHE}/npm`,
  BUN_INSTALL_CACHE_DIR: `${PACKAGE_CACHE}/bun`,
  PIP_CACHE_DIR: `${PACKAGE_CACHE}/pip`,
  UV_CACHE_DIR: `${PACKAGE_CACHE}/uv`,
  GOMODCACHE: `${PACKAGE_CACHE}/go`,
};

interface Surroundings {
  serverEnv: Environment;
  serverHome: string;
  hasPackageCache: boolean;
}

/** What a program that would get `env` on the server gets in a sandbox. */
export function sandboxEnvironment(env: Environment, { serverEnv, serverHome, hasPackageCache }: Surroundings) {
  // One that differs from the server's was set for the repository, on purpose.
  const isDropped = (name: string) => PROXY.test(name) || (PERSONAL.test(name) && env[name] === serverEnv[name]);
  return {
    RUSTUP_HOME: rustupHome(serverEnv, serverHome),
    ...(hasPackageCache ? CACHES : {}),
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isDropped(name))),
    HOME: SANDBOX_HOME,
    USER: 'sandbox',
    LOGNAME: 'sandbox',
    HTTP_PROXY: GATEWAY_URL,
    HTTPS_PROXY: GATEWAY_URL,
    NO_PROXY: DIRECT,
    http_proxy: GATEWAY_URL,
    https_proxy: GATEWAY_URL,
    no_proxy: DIRECT,
  } satisfies Environment;
}
