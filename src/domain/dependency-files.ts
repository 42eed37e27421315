const NAMES = [
  /^(package\.json|package-lock\.json|npm-shrinkwrap\.json|\.npmrc)$/,
  /^(pnpm-(lock|workspace)\.yaml|\.pnpmfile\.cjs|yarn\.lock|\.yarnrc(\.yml)?|bun\.lockb?|bunfig\.toml)$/,
  /^(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|.*(requirements|constraints).*\.txt)$/,
  /^(Cargo\.(toml|lock)|go\.(mod|sum|work)|Gemfile(\.lock)?|.*\.gemspec|composer\.(json|lock)|mix\.(exs|lock))$/,
  /^(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.(lockfile|properties)|libs\.versions\.toml|\.gitmodules)$/,
];

/** A manifest or a lock file, in any folder: what a set-up installs from. */
export function isDependencyFile(path: string) {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return NAMES.some((pattern) => pattern.test(name));
}
