import { useTranslations } from 'use-intl';
import { type RunnerFailure, runnerFailureText } from '@/domain/runner-failure';
import { LogView } from '../kit/log-view';
import { useSetupLog } from './setup-log';

/** What the engine or the runner said. The set-up log has it after the cause, and may otherwise be of an earlier set-up. */
export function FailureDetail({ taskId, cause }: { taskId: string; cause: RunnerFailure }) {
  const t = useTranslations('workspaceFailure');
  const [, ...afterEachMention] = useSetupLog(taskId).split(runnerFailureText[cause]);
  return <LogView label={t('fromLog')} text={afterEachMention.at(-1)?.trim() ?? ''} />;
}
