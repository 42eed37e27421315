// Reads which remotes a repository has, and what may be fetched from them.
import { branchOfRef, REMOTES } from '@/domain/git-state';
import { fields, git, gitFailure, lines, tryGit } from '../git/git';

export interface FetchSource {
  remote: string;
  /** As git rewrites it. */
  url: string;
  refspecs: string[];
  sshCommand: string | null;
}

class RemoteSettings {
  readonly remotes: string[];

  constructor(private readonly entries: [key: string, value: string][]) {
    this.remotes = [...new Set(entries.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []))];
  }

  static async read(repository: string) {
    const pattern = '^(remote\\.|branch\\..*remote$|core\\.sshcommand$)';
    const { stdout, stderr, exitCode } = await tryGit(repository, ['config', '-z', '--get-regexp', pattern]);
    // 1 means that no setting matches.
    if (exitCode !== 0 && exitCode !== 1) throw gitFailure(stderr);
    return new RemoteSettings(
      fields(stdout).map((entry) => {
        const [key = '', ...value] = entry.split('\n');
        return [key, value.join('\n')];
      }),
    );
  }

  all(wanted: string) {
    return this.entries.filter(([key]) => key === wanted).map(([, value]) => value);
  }

  /** A setting may also hold `.` or an address, which have no remote branches. */
  remoteAt(key: string) {
    const value = this.all(key).at(-1);
    return this.remotes.find((remote) => remote === value);
  }
}

/** The remote that the default branch tracks, else `upstream`, else `origin`, else the first. */
async function findMainRemote(repository: string, settings: RemoteSettings) {
  const { remotes } = settings;
  if (remotes.length <= 1) return remotes[0];
  const heads = remotes.map((remote) => `${REMOTES}${remote}/HEAD`);
  const remoteDefaults = lines(await git(repository, 'for-each-ref', '--format=%(symref:lstrip=3)', ...heads));
  const tracked = [...remoteDefaults, 'main', 'master'].map((branch) => settings.remoteAt(`branch.${branch}.remote`));
  return [...tracked, 'upstream', 'origin', ...remotes].find((remote) => remote && remotes.includes(remote));
}

const rewrittenUrl = (repository: string, remote: string) => git(repository, 'remote', 'get-url', '--', remote);

export async function describeMainRemote(repository: string) {
  const settings = await RemoteSettings.read(repository);
  const remote = await findMainRemote(repository, settings);
  if (!remote) return null;
  const [written = ''] = settings.all(`remote.${remote}.url`);
  return { name: remote, urls: [...new Set([written, await rewrittenUrl(repository, remote)])] };
}

/**
 * Those of the remote's own refspecs that write only remote branches. A mirror's would overwrite local branches and
 * tags. Each is forced, so that a branch that was rewritten is followed.
 */
function safeRefspecs(remote: string, configured: string[]) {
  const writing = configured
    .filter((refspec) => refspec.split(':')[1]?.startsWith(REMOTES))
    .map((refspec) => refspec.replace(/^\+?/, '+'));
  const excluding = configured.filter((refspec) => refspec.startsWith('^'));
  const branches = (pattern: string) => `+refs/heads/${pattern}:${REMOTES}${remote}/${pattern}`;
  const covers = (prefix: string) => writing.some((refspec) => refspec.startsWith(`+refs/heads/${prefix}`));
  if (!covers('')) return [...writing, branches('*'), ...excluding];
  // A clone of a single branch must still see what others push to a task's branch.
  const taskBranches = covers('*:') || covers('taskproof/*:') ? [] : [branches('taskproof/*')];
  return [...writing, ...taskBranches, ...excluding];
}

/** The main remote first, and then each that one of these bases or branches follows, or may be pushed to. */
export async function listFetchSources(repository: string, refs: string[]): Promise<FetchSource[]> {
  const settings = await RemoteSettings.read(repository);
  const wanted = new Set([await findMainRemote(repository, settings), settings.remoteAt('remote.pushdefault')]);
  for (const ref of refs) {
    const branch = branchOfRef(ref);
    const name = ref.replace(/^(refs\/)?remotes\//, '');
    wanted.add(settings.remoteAt(`branch.${branch}.remote`));
    wanted.add(settings.remoteAt(`branch.${branch}.pushremote`));
    wanted.add(settings.remotes.findLast((remote) => name.startsWith(`${remote}/`)));
  }
  // Work is pushed there when nothing else is set.
  wanted.add(settings.remotes.find((remote) => remote === 'origin'));

  return Promise.all(
    [...wanted]
      .filter((remote) => remote !== undefined)
      .map(async (remote) => ({
        remote,
        url: await rewrittenUrl(repository, remote),
        refspecs: safeRefspecs(remote, settings.all(`remote.${remote}.fetch`)),
        sshCommand: settings.all('core.sshcommand').at(-1) ?? null,
      })),
  );
}
