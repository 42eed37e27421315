import { z } from 'zod';
import { git, tryGit } from '@/host/git/git';

const SCRIPTS = ['test', 'lint', 'typecheck', 'check', 'build'];
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const BY_MANIFEST = {
  'Cargo.toml': ['cargo', 'test'],
  'go.mod': ['go', 'test', './...'],
  'pom.xml': ['mvn', '--batch-mode', 'test'],
  gradlew: ['./gradlew', 'test'],
  'pytest.ini': ['pytest'],
  'mix.exs': ['mix', 'test'],
};

const scriptsIn = z.object({ scripts: z.record(z.string(), z.string()) });

/** Commands that the repository's committed manifests point to. None of them runs until a person adds it. */
export async function suggestChecks(repository: string) {
  const names = (await git(repository, 'ls-tree', '--name-only', 'HEAD')).split('\n');
  const read = async (name: string) =>
    names.includes(name) ? (await tryGit(repository, ['cat-file', 'blob', `HEAD:${name}`])).stdout : '';
  const manager = Object.entries(LOCK_FILES).find(([name]) => names.includes(name))?.[1] ?? 'npm';
  const { scripts } = await read('package.json')
    .then((text) => scriptsIn.parse(JSON.parse(text.trim())))
    .catch(() => scriptsIn.parse({ scripts: {} }));
  const makefile = await read('Makefile');

  return [
    ...SCRIPTS.filter((name) => scripts[name] && !scripts[name].includes('no test specified')).map((name) =>
      name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name],
    ),
    ...Object.entries(BY_MANIFEST).flatMap(([name, argv]) => (names.includes(name) ? [argv] : [])),
    ...(!names.includes('pytest.ini') && (await read('pyproject.toml')).includes('pytest') ? [['pytest']] : []),
    ...SCRIPTS.filter((name) => new RegExp(`^${name}:`, 'm').test(makefile)).map((name) => ['make', name]),
  ];
}
