import { CircleAlert } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Forge } from '@/domain/forge';
import { useRuntime } from '@/store/runtime-store';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useHasRole } from '../shell/me';
import { CheckButton } from './check-button';
import { needsNewToken, problemLooks, useForgeProblemText, withoutScheme } from './forge-problem';
import { TokenDialog } from './token-dialog';
import { useOwnToken } from './use-own-token';

interface ForgeProblemBannerProps {
  forgeId: string | null;
  /** With this, it also tells when only that repository cannot be read. */
  repositoryId?: string;
}

/** Shows nothing while the forge works. Load it with `withScreenMessages`. */
export function ForgeProblemBanner({ forgeId, repositoryId }: ForgeProblemBannerProps) {
  const forge = useRuntime(({ project }) => project.forges.find(({ id }) => id === forgeId));
  return forge ? <ProblemOf forge={forge} repositoryId={repositoryId} /> : null;
}

function ProblemOf({ forge, repositoryId }: { forge: Forge; repositoryId: string | undefined }) {
  const t = useTranslations('forges');
  const problemText = useForgeProblemText();
  const isOwner = useHasRole('owner');
  const isMember = useHasRole('member');
  const own = useOwnToken(forge);
  const [isReplacing, setIsReplacing] = useState(false);
  const problem = forge.problem ?? own?.problem;
  const check = isMember && <CheckButton forge={forge} />;

  if (!problem) {
    const failure = forge.pollFailures.find((each) => each.repositoryId === repositoryId);
    if (!failure) return null;
    const title = t('banner.repository', { path: failure.path });
    return (
      <Banner
        look={{ icon: CircleAlert, tone: 'warn' }}
        title={title}
        hint={t('retries', { message: failure.message })}
      >
        {check}
      </Banner>
    );
  }

  const whose = forge.problem ? 'project' : 'own';
  const mayReplace = whose === 'own' || isOwner;
  return (
    <>
      <Banner
        look={{ ...problemLooks[problem.cause], tone: 'warn' }}
        title={t(`banner.${problem.cause}`, { host: withoutScheme(forge.url), whose })}
        hint={problemText(problem, { mayReplace })}
      >
        {needsNewToken(problem) && mayReplace ? (
          <Button onClick={() => setIsReplacing(true)}>{t(whose === 'own' ? 'replaceOwn' : 'replaceProject')}</Button>
        ) : (
          check
        )}
      </Banner>
      {isReplacing && <TokenDialog forge={forge} whose={whose} onClose={() => setIsReplacing(false)} />}
    </>
  );
}
