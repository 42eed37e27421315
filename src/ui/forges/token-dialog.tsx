import { useTranslations } from 'use-intl';
import type { Forge } from '@/domain/forge';
import { api, keyed } from '@/store/api';
import type { FormText } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { withoutScheme } from './forge-problem';
import { TokenField } from './token-field';

interface TokenDialogProps {
  forge: Forge;
  whose: 'project' | 'own';
  onClose(): void;
}

export function TokenDialog({ forge, whose, onClose }: TokenDialogProps) {
  const t = useTranslations('forges');
  const { id: forgeId, kind, url } = forge;
  const save = useAction(
    async (text: FormText) => {
      const token = text('token');
      if (whose === 'own') await api.forges.setOwnToken.mutate(keyed({ forgeId, token }));
      else await api.forges.add.mutate(keyed({ kind, url, token }));
      toast.success(t('tokenSaved'));
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t(`tokenTitle.${whose}`, { host: withoutScheme(url) })}
      description={t(`tokenHint.${whose}`)}
      submitLabel={t('saveToken')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <TokenField kind={kind} url={url} />
    </FormDialog>
  );
}
