import { useTranslations } from 'use-intl';
import type { Forge } from '@/domain/forge';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useMe } from '../shell/me';
import { useForgeProblemText, withoutScheme } from './forge-problem';

export function CheckButton({ forge }: { forge: Forge }) {
  const t = useTranslations('forges');
  const problemText = useForgeProblemText();
  const myId = useMe().data?.id;
  const check = useAction(async () => {
    const { problem, personalTokens, pollFailures } = await api.forges.check.mutate({ forgeId: forge.id });
    const ownProblem = personalTokens.find(({ userId }) => userId === myId)?.problem;
    if (problem) toast.error(problemText(problem));
    else if (ownProblem) toast.error(t('ownProblem', { message: problemText(ownProblem) }));
    else if (pollFailures[0]) toast.error(t('pollFailure', { ...pollFailures[0] }));
    else toast.success(t('checked', { host: withoutScheme(forge.url) }));
  });
  return (
    <Button busy={check.busy} onClick={() => check.run()}>
      {t('check')}
    </Button>
  );
}
