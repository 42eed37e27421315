import { dirname, join } from 'node:path';
import { childEnvironment } from '@/common/environment';
import { hasOwnRepository } from '@/domain/git-state';
import { inEnglish } from '@/domain/phrase';
import { plainVariables } from '@/domain/repository-variables';
import type { HostContext } from '../context';
import { gitEnvironment } from '../git/environment';
import type { CheckoutRef, Progress } from '../host';

const SETUP_SECONDS = 30 * 60;

const startIn = ({ workspace, path }: CheckoutRef) =>
  ({ projectId: workspace.projectId, workspace, purpose: 'other', cwd: path, seconds: SETUP_SECONDS }) as const;

/** For git commands whose hooks and filters may take any time. */
export async function superviseGit(
  { run, env }: HostContext,
  checkout: CheckoutRef,
  args: string[],
  { signal, log }: Pick<Progress, 'signal' | 'log'>,
) {
  signal.throwIfAborted();
  const { ok, ending } = await run({
    ...startIn(checkout),
    argv: ['git', ...args],
    env: { ...gitEnvironment(env), ...plainVariables([checkout]) },
    signal,
    onOutput: log,
  });
  if (!ok) throw new Error(inEnglish(ending));
}

/** Runs the post-checkout hook, as `git worktree add` would. Returns false if it was stopped. */
export async function runPostCheckoutHook(context: HostContext, checkout: CheckoutRef, progress: Progress) {
  const { workspace, path, repository } = checkout;
  const { signal, setupSignal, enter, log } = progress;
  const worker = context.workers.in(workspace);
  const hook = await worker.findHook(hasOwnRepository(workspace) ? path : repository, 'post-checkout');
  if (!hook) return true;
  await enter('setting_up');
  const head = (await worker.commitOf(path, 'HEAD')) ?? '';
  const runHook = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(head.length), head, '1'];
  try {
    const args = ['-c', `core.hooksPath=${dirname(hook)}`, ...runHook];
    await superviseGit(context, checkout, args, { signal: setupSignal, log });
    return true;
  } catch (error) {
    if (signal.aborted || !setupSignal.aborted) throw error;
    log('The post-checkout hook was stopped.\n');
    return false;
  }
}

export async function listSetupSteps({ workers }: HostContext, checkout: CheckoutRef) {
  const { workspace, path, submodules, setupCommand } = checkout;
  const hasSubmodules = submodules && (await workers.in(workspace).pathExists(join(path, '.gitmodules')));
  const steps = [
    { stage: 'submodules', line: hasSubmodules ? 'git submodule update --init --recursive' : '' },
    { stage: 'setting_up', line: setupCommand },
  ] as const;
  return steps.filter(({ line }) => line);
}

/** Returns whether every step succeeded. One that fails does not keep the next from running. */
export async function runSetupSteps(context: HostContext, checkout: CheckoutRef, progress: Progress) {
  const { signal, setupSignal, enter, log } = progress;
  let succeeded = true;
  for (const { stage, line } of await listSetupSteps(context, checkout)) {
    await enter(stage);
    log(`${checkout.name} $ ${line}\n`);
    const result = setupSignal.aborted
      ? null
      : await context.run({
          ...startIn(checkout),
          argv: ['/bin/sh', '-c', line],
          env: stage === 'submodules' ? gitEnvironment(context.env) : childEnvironment(context.env),
          variables: checkout.variables,
          signal: setupSignal,
          onOutput: log,
        });
    signal.throwIfAborted();
    if (!result || setupSignal.aborted) {
      log('The set-up was stopped.\n');
      return false;
    }
    if (!result.ok) log(`${inEnglish(result.ending)}\n`);
    succeeded &&= result.ok;
  }
  return succeeded;
}
