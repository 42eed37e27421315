import { useTranslations } from 'use-intl';
import { isLoopback } from '@/domain/loopback';
import { type IssuedLink, linkUrl } from '@/domain/one-time-link';
import { Button } from '../kit/button';
import { Copyable } from '../kit/copyable';
import { reveal } from '../kit/reveal';
import { QrCode } from './qr-code';

interface SharedLinkProps {
  link: IssuedLink;
  title: string;
  hint: string;
  onDone(): void;
}

/** A one-time link for another device. Without a public address, the one that this browser uses is the best guess. */
export function SharedLink({ link, title, hint, onDone }: SharedLinkProps) {
  const t = useTranslations('link');
  const [origin, ...others] = link.isPublic || isLoopback(location.hostname) ? link.origins : [location.origin];
  const url = linkUrl(origin ?? location.origin, link.token);
  return (
    <li ref={reveal} className="p-2">
      <div className="flex gap-4 rounded-lg bg-accent-wash p-3 max-md:flex-col max-md:items-center">
        {origin && <QrCode text={url} label={t('qr')} />}
        <div className="flex w-full min-w-0 flex-col gap-3">
          <div role="status">
            <p className="wrap-anywhere font-medium">{title}</p>
            <p className="text-muted">{origin ? hint : t('loopback')}</p>
          </div>
          <Copyable label={t('label')} text={url} />
          {others.map((other) => (
            <Copyable key={other} label={t('otherNetwork')} text={linkUrl(other, link.token)} />
          ))}
          <Button onClick={onDone} className="mt-auto md:self-end">
            {t('done')}
          </Button>
        </div>
      </div>
    </li>
  );
}
