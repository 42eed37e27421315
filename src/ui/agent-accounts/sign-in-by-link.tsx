import clsx from 'clsx';
import { CircleAlert, CircleCheck, ExternalLink } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { SignInLink, SignInProgress } from '@/domain/agent-account';
import { busyLook, StatusIcon } from '../kit/badge';
import { buttonClass } from '../kit/button';
import { Copyable } from '../kit/copyable';
import { followSignIn, type SignInViewProps } from './follow-sign-in';

/** A sign-in that the agent carries out itself. It sends the person to a page, usually with a code to enter there. */
export function SignInByLink({ address, onError: reportError }: SignInViewProps) {
  const t = useTranslations('agentAccounts');
  const [progress, setProgress] = useState<SignInProgress | null>(null);
  const onError = useEffectEvent(reportError);
  useEffect(
    () => followSignIn(address, (frame) => setProgress(frame.type === 'progress' ? frame : null), onError),
    [address],
  );

  const { link, outcome } = progress ?? {};
  if (outcome) {
    return (
      <p role="status" className="wrap-anywhere flex items-start gap-2 whitespace-pre-wrap">
        <StatusIcon
          icon={outcome.isSignedIn ? CircleCheck : CircleAlert}
          tone={outcome.isSignedIn ? 'good' : 'bad'}
          className="mt-0.5"
        />
        {outcome.isSignedIn ? t('linkDone') : `${t('linkFailed')}\n${outcome.cause}`}
      </p>
    );
  }
  return (
    <>
      {link && <AgentLink link={link} />}
      <p role="status" className="flex items-center gap-2 text-muted text-xs">
        <StatusIcon {...busyLook} /> {t(link ? 'waitingForYou' : 'waitingForAgent')}
      </p>
    </>
  );
}

function AgentLink({ link: { message, url } }: { link: SignInLink }) {
  const t = useTranslations('agentAccounts');
  const parsed = URL.canParse(url) ? new URL(url) : null;
  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap font-medium">{message}</p>
      <Copyable label={t('address')} text={url} />
      {parsed && ['http:', 'https:'].includes(parsed.protocol) ? (
        <a
          href={parsed.href}
          target="_blank"
          rel="noreferrer"
          className={clsx(buttonClass('secondary'), 'wrap-anywhere px-3 md:self-start')}
        >
          <ExternalLink /> {t('openLink', { host: parsed.host })}
        </a>
      ) : (
        <p className="text-muted text-xs">{t('notALink')}</p>
      )}
    </>
  );
}
