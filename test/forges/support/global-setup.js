import { Scratch } from '../../support/scratch.js';
import { startGitea } from './gitea/server.js';

/** Starts one Gitea for the whole run, unless the run is inside one that has done so. */
export default async function setup() {
  if (process.env.FORGE !== 'gitea' || process.env.TEST_GITEA_URL) return undefined;
  const scratch = new Scratch();
  process.env.TEST_GITEA_URL = await startGitea(scratch);
  return () => scratch.remove();
}
