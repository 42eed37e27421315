import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  Download,
  Ellipsis,
  KeyRound,
  LogIn,
  Pencil,
  Power,
  Trash2,
} from 'lucide-react';
import { useState } from 'react';
import { join } from 'shlex';
import { useTranslations } from 'use-intl';
import type { Agent, AgentState } from '@/domain/agent';
import { api } from '@/store/api';
import { useServerSignIn } from '../agent-accounts/use-server-sign-in';
import { Badge, busyLook, type Look } from '../kit/badge';
import { Button, IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Menu } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { AffectedTasks } from '../runs/affected-tasks';
import { useHasRole } from '../shell/me';
import { AgentDialog } from './agent-dialog';

const looks: Record<AgentState, Look> = {
  ready: { icon: CircleCheck, tone: 'good' },
  missing: { icon: CircleDashed, tone: 'neutral' },
  elsewhere: { icon: CircleDashed, tone: 'neutral' },
  installing: busyLook,
  needs_sign_in: { icon: KeyRound, tone: 'warn' },
  disabled: { icon: Ban, tone: 'neutral' },
  error: { icon: CircleAlert, tone: 'bad' },
};

export function AgentRow({ agent }: { agent: Agent }) {
  const t = useTranslations('agents');
  const { id, name, kind, state, detail, argv, model, mode } = agent;
  const isOwner = useHasRole('owner');
  const facts = kind === 'demo' ? t('demoHint') : [id, argv && join(argv), model, mode].filter(Boolean).join(' · ');
  return (
    <li aria-label={name} className="py-3 pr-2 pl-4">
      <div className="flex items-center gap-1">
        <div className="mr-2 min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
            <h3 className="wrap-anywhere font-medium">{name}</h3>
            <Badge {...looks[state]}>{t(`state.${state}`)}</Badge>
          </div>
          <p className="wrap-anywhere mt-0.5 line-clamp-2 text-muted text-xs">{facts}</p>
        </div>
        {isOwner && <AgentActions agent={agent} />}
      </div>
      {detail && (
        <p
          role="status"
          className="wrap-anywhere mt-2 mr-2 whitespace-pre-wrap rounded-md bg-wash px-2.5 py-2 font-mono text-xs"
        >
          {detail}
        </p>
      )}
    </li>
  );
}

function AgentActions({ agent }: { agent: Agent }) {
  const t = useTranslations('agents');
  const { id, name, state, enabled } = agent;
  const [dialog, setDialog] = useState<'edit' | 'disable' | 'remove' | null>(null);
  const runs = useTranslations('agentRuns');
  const [affected, setAffected] = useState<{ id: string; title: string }[]>([]);
  const signInLabel = useTranslations('agentAccounts')('signIn');
  const signIn = useServerSignIn(agent);
  const close = () => setDialog(null);
  const install = useAction(() => api.agents.install.mutate({ id }));
  const enable = useAction(() => api.agents.save.mutate({ id, enabled: true }));
  const disable = () => api.agents.save.mutate({ id, enabled: false });
  const withdraw = useAction(async (how: 'disable' | 'remove') => {
    const tasks = await api.schedules.affectedBy.query({ id });
    if (how === 'disable' && tasks.length === 0) return disable();
    setAffected(tasks);
    setDialog(how);
  });
  const check = useAction(async () => {
    const checked = await api.agents.check.mutate({ id });
    if (checked.state === 'ready') toast.success(t('checkPassed', { name }));
    // In a sandbox, being signed out concerns one person, and so does not show in the row.
    else if (checked.state === 'needs_sign_in' && checked.detail) toast.error(checked.detail);
    else toast.error(t('withState', { name, state: t(`state.${checked.state}`) }));
  });
  const canStart = state === 'ready' || state === 'needs_sign_in' || state === 'error';
  const items = [
    { label: t('edit'), icon: Pencil, onSelect: () => setDialog('edit') },
    { label: signInLabel, icon: LogIn, disabled: !canStart || agent.kind === 'demo', onSelect: signIn.start },
    {
      label: t(enabled ? 'disable' : 'enable'),
      icon: Power,
      onSelect: () => (enabled ? withdraw.run('disable') : enable.run()),
    },
    {
      label: t('remove'),
      icon: Trash2,
      danger: true,
      disabled: !agent.removable,
      onSelect: () => withdraw.run('remove'),
    },
  ];
  return (
    <>
      {agent.installable && ['missing', 'elsewhere', 'installing'].includes(state) && (
        <Button icon={Download} busy={install.busy || state === 'installing'} onClick={() => install.run()}>
          {t('install')}
        </Button>
      )}
      {state === 'needs_sign_in' && (
        <Button variant="primary" busy={signIn.busy} onClick={signIn.start}>
          {signInLabel}
        </Button>
      )}
      {canStart && (
        <Button busy={check.busy} onClick={() => check.run()}>
          {t('check')}
        </Button>
      )}
      <Menu
        trigger={
          <IconButton
            icon={Ellipsis}
            label={t('actions', { name })}
            busy={enable.busy || withdraw.busy || (signIn.busy && state !== 'needs_sign_in')}
          />
        }
        groups={[{ items }]}
      />
      {signIn.dialog}
      {dialog === 'edit' && <AgentDialog agent={agent} onClose={close} />}
      {dialog === 'disable' && (
        <ConfirmDialog
          title={runs('disableTitle', { name })}
          description={runs('disableHint')}
          submitLabel={t('disable')}
          onConfirm={disable}
          onClose={close}
        >
          <AffectedTasks tasks={affected} />
        </ConfirmDialog>
      )}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={t('removeTitle', { name })}
          description={t('removeHint')}
          submitLabel={t('remove')}
          onConfirm={() => api.agents.remove.mutate({ id })}
          onClose={close}
        >
          {affected.length > 0 && <AffectedTasks tasks={affected} />}
        </ConfirmDialog>
      )}
    </>
  );
}
