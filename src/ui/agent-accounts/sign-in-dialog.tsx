import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type AgentKind, isBuiltIn } from '@/domain/agent';
import type { SignInMethod } from '@/domain/agent-account';
import type { SignInAddress } from '@/domain/agent-account-input';
import FormDialogView from '../kit/form-dialog-view';
import { SignInByLink } from './sign-in-by-link';
import { SignInTerminal } from './sign-in-terminal';

interface SignInDialogProps {
  name: string;
  kind: AgentKind;
  address: SignInAddress;
  type: SignInMethod['type'];
  onClose(): void;
}

/** A sign-in that has been started, for any account. */
export default function SignInDialog({ name, kind, address: given, type, onClose }: SignInDialogProps) {
  const t = useTranslations('agentAccounts');
  const common = useTranslations('common');
  const [address] = useState(given);
  const [error, setError] = useState<unknown>(null);
  const View = type === 'terminal' ? SignInTerminal : SignInByLink;
  const hints = [isBuiltIn(kind) && t(`steps.${kind}`), address.holder === 'server' && t('serverHint')];
  return (
    <FormDialogView
      title={t(`signInTitle.${address.holder}`, { name })}
      description={hints.filter(Boolean).join(' ')}
      submitLabel={t('done')}
      closeLabel={common('close')}
      action={{ busy: false, error }}
      onSubmit={onClose}
      onClose={onClose}
    >
      <View address={address} onError={setError} />
    </FormDialogView>
  );
}
