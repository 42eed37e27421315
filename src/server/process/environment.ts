import { isReservedVariable } from '@/domain/agent-input';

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
  const allowed = [...BASE_NAMES, ...extraNames];
  const names = Object.keys(source).filter(
    (name) => allowed.some((pattern) => matches(name, pattern)) && !isReservedVariable(name),
  );
  return Object.fromEntries(names.map((name) => [name, source[name]]));
}
