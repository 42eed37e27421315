// Makes sure that the tests have Gitea's program: the one in GITEA or on the PATH, else conda-forge's.
import { findOrInstallGitea } from '../test/forges/support/gitea/program.js';

try {
  findOrInstallGitea();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
