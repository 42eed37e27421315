import { ExternalLink, ShieldAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { ForgeKind } from '@/domain/forge';
import { isUnencrypted } from '@/domain/forge-address';
import { newTokenUrl, tokenScopes } from '@/domain/forge-setup';
import { useRuntime } from '@/store/runtime-store';
import { Field, Input } from '../kit/field';
import { verbatim } from '../kit/verbatim';
import { withoutScheme } from './forge-problem';

function TokenWarning({ children }: { children: string }) {
  return (
    <p role="status" className="flex gap-2 rounded-md bg-warn-wash px-2.5 py-2 text-xs">
      <ShieldAlert className="text-warn" />
      {children}
    </p>
  );
}

export function UnencryptedWarning({ url }: { url: string }) {
  const t = useTranslations('forges');
  if (!isUnencrypted(url)) return null;
  return <TokenWarning>{t('unencrypted')}</TokenWarning>;
}

/** `url` is null until a valid address has been typed. */
export function TokenField({ kind, url }: { kind: ForgeKind; url: string | null }) {
  const t = useTranslations('forges');
  const isSandboxOn = useRuntime(({ project }) => project.sandbox.settings.isOn);
  const hint = t.rich('scopes', {
    scopes: tokenScopes[kind].join(', '),
    code: (words) => <code className="text-ink">{words}</code>,
  });
  return (
    <>
      <div>
        <Field label={t('token')} hint={hint}>
          <Input required name="token" type="password" {...verbatim} />
        </Field>
        {url && (
          <a
            href={newTokenUrl(kind, url)}
            target="_blank"
            rel="noreferrer"
            className="target wrap-anywhere mt-1 inline-flex items-center gap-1 font-medium text-accent text-xs hover:underline"
          >
            {t('makeToken', { host: withoutScheme(url) })}
            <ExternalLink className="size-3.5" />
          </a>
        )}
      </div>
      {url && <UnencryptedWarning url={url} />}
      {!isSandboxOn && <TokenWarning>{t('unsandboxed')}</TokenWarning>}
    </>
  );
}
