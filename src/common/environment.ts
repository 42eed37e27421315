import { isReservedVariable } from '@/domain/repository-variables';

/** Where version managers and SDKs say that a toolchain is. */
export const TOOLCHAIN_NAMES = [
  ...['JAVA_HOME', 'MAVEN_HOME', 'M2_HOME', 'GRADLE_HOME', 'GRADLE_USER_HOME', 'SDKMAN_DIR'],
  ...['ANDROID_HOME', 'ANDROID_SDK_ROOT', 'DEVELOPER_DIR', 'DOTNET_ROOT', 'FLUTTER_ROOT'],
  ...['GOROOT', 'GOPATH', 'GOBIN', 'GOMODCACHE', 'CARGO_HOME', 'RUSTUP_HOME'],
  ...['NVM_DIR', 'FNM_DIR', 'VOLTA_HOME', 'PNPM_HOME', 'COREPACK_HOME', 'BUN_INSTALL', 'DENO_DIR'],
  ...['PYENV_ROOT', 'RBENV_ROOT', 'GEM_HOME', 'GEM_PATH', 'ASDF_DIR', 'ASDF_DATA_DIR', 'MISE_DATA_DIR'],
  ...['HOMEBREW_PREFIX', 'PKG_CONFIG_PATH'],
];

/** What a login shell needs, with the settings that let a program reach the network from this machine. */
const BASE_NAMES = [
  ...['HOME', 'USER', 'LOGNAME', 'SHELL', 'PATH', 'TMPDIR', 'TERM', 'TZ', 'LANG', 'LANGUAGE', 'LC_*', 'XDG_*'],
  ...['SSH_AUTH_SOCK', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'],
];

export type Environment = Record<string, string | undefined>;

const matches = (name: string, pattern: string) =>
  pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;

/** The allowlisted part of the server's environment. A name that ends in `*` is a prefix. */
export function childEnvironment(source: Environment, extraNames: readonly string[] = []): Environment {
  const allowed = [...BASE_NAMES, ...TOOLCHAIN_NAMES, ...extraNames];
  const names = Object.keys(source).filter(
    (name) => allowed.some((pattern) => matches(name, pattern)) && !isReservedVariable(name),
  );
  return Object.fromEntries(names.map((name) => [name, source[name]]));
}
