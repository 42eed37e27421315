import { AppError } from './error';
import { joinPhrases, tablePhrase } from './phrase';

/** Why a workspace's runner or container cannot be used. In English, for the CLI and as that part of the catalogue. */
export const runnerFailureText = {
  runner_lost: 'The runner that holds this workspace does not answer.',
  runner_revoked: 'The runner that holds this workspace was revoked.',
  runner_version: 'The runner or the image has another version of Taskproof than the server.',
  no_runner: 'No runner that this task may use is connected.',
  no_engine: 'This task needs a container, and the server was started without --containers.',
  engine_away: 'The server cannot reach Docker or Kubernetes.',
  image_missing: 'The container’s image was not found.',
  quota_full: 'There is no room for another container.',
  container_evicted: 'The container was evicted, or ran out of memory.',
  container_failed: 'The container did not start, or stopped by itself.',
} as const;

export type RunnerFailure = keyof typeof runnerFailureText;

export class RunnerUnavailable extends AppError {
  /** `detail` is what the engine or the runner said. */
  constructor(
    readonly reason: RunnerFailure,
    readonly detail = '',
  ) {
    super('unavailable', joinPhrases([tablePhrase(runnerFailureText[reason]), detail]));
  }
}

export const serverStopping = () => new RunnerUnavailable('runner_lost', 'The server is shutting down.');
