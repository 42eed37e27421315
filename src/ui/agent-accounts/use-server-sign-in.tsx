import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Agent } from '@/domain/agent';
import type { SignInMethod } from '@/domain/agent-account';
import { api } from '@/store/api';
import { Field } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { dialogOnDemand } from '../kit/on-demand';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

const SignInDialog = dialogOnDemand(() => import('./sign-in-dialog'));

type Stage = { choosing: SignInMethod[] } | { running: SignInMethod } | null;

/** Signs a profile in on the server, asking first which way if it has several. The caller renders `dialog`. */
export function useServerSignIn({ id, name, kind }: Agent) {
  const t = useTranslations('agentAccounts');
  const [stage, setStage] = useState<Stage>(null);
  const address = { holder: 'server', agentId: id } as const;

  async function startBy(method: SignInMethod) {
    await api.agents.startSignIn.mutate({ ...address, methodId: method.id });
    setStage({ running: method });
  }
  const start = useAction(async () => {
    const methods = await api.agents.signInMethods.mutate({ id });
    if (methods.length === 1 && methods[0]) await startBy(methods[0]);
    else setStage({ choosing: methods });
  });
  const end = useAction(async () => {
    setStage(null);
    const { isSignedIn } = await api.agents.endSignIn.mutate(address);
    if (isSignedIn) toast.success(t('nowReady', { name }));
    else toast.error(t('notFinished', { name }));
  });

  const dialog = stage && (
    <Suspense>
      {'choosing' in stage ? (
        <MethodDialog name={name} methods={stage.choosing} onChoose={startBy} onClose={() => setStage(null)} />
      ) : (
        <SignInDialog name={name} kind={kind} address={address} type={stage.running.type} onClose={() => end.run()} />
      )}
    </Suspense>
  );
  return { start: () => start.run(), busy: start.busy || end.busy, dialog };
}

interface MethodDialogProps {
  name: string;
  methods: SignInMethod[];
  onChoose(method: SignInMethod): Promise<void>;
  onClose(): void;
}

function MethodDialog({ name, methods, onChoose, onClose }: MethodDialogProps) {
  const t = useTranslations('agentAccounts');
  const [method, setMethod] = useState(methods[0]);
  const choose = useAction(async () => method && onChoose(method), { inline: true });
  return (
    <FormDialog
      title={t('signInTitle.server', { name })}
      description={t('serverHint')}
      submitLabel={t('continue')}
      action={choose}
      onSubmit={() => choose.run()}
      onClose={onClose}
    >
      <Field label={t('method')} hint={method?.description}>
        <Select value={method?.id} onChange={({ target }) => setMethod(methods[target.selectedIndex])}>
          {methods.map(({ id, name: label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}
