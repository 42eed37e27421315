import { useEffect, useEffectEvent, useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { Field, Input } from '../kit/field';
import { useIsTouch } from '../kit/use-media';
import { Screen, type ScreenEvents } from '../terminal/screen';
import { followSignIn, type SignInViewProps } from './follow-sign-in';

/** Ends at a space, or at one of the terminal's control codes. */
const LINK = /https:\/\/[^\s"'<>\p{Cc}]+/gu;
const SEARCHED_CHARACTERS = 20_000;

/** The agent's own sign-in command. A terminal is hard to copy from and paste into, so there is a link and a field too. */
export function SignInTerminal({ address, onError: reportError }: SignInViewProps) {
  const t = useTranslations('agentAccounts');
  const leaveHint = useTranslations('shortcuts')('leaveTerminal');
  const isTouch = useIsTouch();
  const [box, setBox] = useState<HTMLDivElement | null>(null);
  const [screen, setScreen] = useState<Screen | null>(null);
  const [output, setOutput] = useState('');
  const [hasExited, setHasExited] = useState(false);
  const [code, setCode] = useState('');
  const onError = useEffectEvent(reportError);

  useEffect(() => {
    if (!box) return;
    const send: ScreenEvents['send'] = (keys) => api.agents.typeInSignIn.mutate({ ...address, ...keys });
    const created = new Screen(box, { send, onError, filter: (data) => data });
    created.enabled = true;
    setScreen(created);
    const stop = followSignIn(
      address,
      (frame) => {
        if (frame.type !== 'output') {
          created.enabled = false;
          setHasExited(true);
          return;
        }
        created.show(frame);
        setOutput((before) => `${frame.reset ? '' : before}${frame.text}`.slice(-SEARCHED_CHARACTERS));
      },
      onError,
    );
    return () => {
      stop();
      created.dispose();
    };
  }, [box, address]);

  function sendCode() {
    screen?.type(`${code.trim()}\r`);
    setCode('');
  }

  const link = output.match(LINK)?.findLast((found) => URL.canParse(found));
  const key = (label: string, press: () => void) => (
    <Button className="flex-1" onClick={press}>
      {label}
    </Button>
  );
  return (
    <>
      <section aria-label={t('terminal')} className="relative h-72 shrink-0 rounded-lg border bg-surface">
        <div
          ref={setBox}
          className="absolute inset-2 overflow-hidden bg-surface font-mono [&_.xterm-viewport]:bg-surface!"
        />
      </section>
      <p role="status" className="text-muted text-xs">
        {hasExited ? t('commandEnded') : t('private')} {!hasExited && !isTouch && leaveHint}
      </p>
      {!hasExited && isTouch && (
        <div className="flex gap-2">
          {key('↑', () => screen?.type(screen.arrow('A')))}
          {key('↓', () => screen?.type(screen.arrow('B')))}
          {key('Enter', () => screen?.type('\r'))}
        </div>
      )}
      {!hasExited && link && (
        <a href={link} target="_blank" rel="noreferrer" className="wrap-anywhere text-accent underline">
          {t('openLink', { host: new URL(link).host })}
        </a>
      )}
      {!hasExited && (
        <div className="flex items-end gap-2 *:first:flex-1">
          <Field label={t('code')}>
            <Input
              autoComplete="off"
              value={code}
              onChange={(event) => setCode(event.target.value)}
              onKeyDown={(event) => {
                if (event.key !== 'Enter') return;
                event.preventDefault();
                sendCode();
              }}
            />
          </Field>
          <Button disabled={code.trim() === ''} onClick={sendCode}>
            {t('send')}
          </Button>
        </div>
      )}
    </>
  );
}
