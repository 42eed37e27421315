import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { defaultForgeUrls, type ForgeKind, forgeKinds } from '@/domain/forge';
import { normalizeForgeUrl } from '@/domain/forge-address';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { refuseField } from '../kit/form-problems';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { withoutScheme } from './forge-problem';
import { TokenField } from './token-field';

export function AddForgeDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations('forges');
  const [kind, setKind] = useState<ForgeKind>('github');
  // Null while the address is the kind's own, so that it follows the kind.
  const [typedAddress, setTypedAddress] = useState<string | null>(null);
  const address = typedAddress ?? defaultForgeUrls[kind] ?? '';
  const url = normalizeForgeUrl(address);
  const isKnown = useRuntime(({ project }) => project.forges.some((forge) => forge.url === url));

  const add = useAction(
    async (text: FormText) => {
      if (!url) throw refuseField('url', t('badAddress'));
      const { login } = await api.forges.add.mutate(keyed({ kind, url, token: text('token') }));
      toast.success(t('connected', { host: withoutScheme(url), login }));
      onClose();
    },
    { inline: true },
  );

  return (
    <FormDialog
      title={t('add')}
      description={t('addHint')}
      submitLabel={t('connect')}
      action={add}
      onSubmit={add.run}
      onClose={onClose}
    >
      <div className="grid gap-4 md:grid-cols-[11rem_1fr]">
        <Field label={t('kind')}>
          <Select value={kind} onChange={(event) => setKind(event.target.value as ForgeKind)}>
            {forgeKinds.map((name) => (
              <option key={name} value={name}>
                {t(`kinds.${name}`)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t('address')} path="url" hint={isKnown && !add.busy && t('alreadyAdded')}>
          <Input
            required
            inputMode="url"
            placeholder="https://git.example.com"
            value={address}
            onChange={(event) => setTypedAddress(event.target.value)}
            {...verbatim}
          />
        </Field>
      </div>
      <TokenField kind={kind} url={url} />
    </FormDialog>
  );
}
