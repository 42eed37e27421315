import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Trash2, UserPlus } from 'lucide-react';
import { useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import type { Role } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { IssuedLink } from '@/domain/one-time-link';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { ConfirmButton } from '../kit/confirm-button';
import { Field, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { Select } from '../kit/select';
import { isOfferTaken, SandboxOffer } from '../sandbox/sandbox-offer';
import { useSandboxStatus } from '../sandbox/use-sandbox-status';
import { ListFallback, SettingsSection } from '../settings/settings-section';
import { RoleOptions } from './people-section';
import { SharedLink } from './shared-link';

export function InvitationsSection() {
  const t = useTranslations('invitations');
  const people = useTranslations('people');
  const format = useFormatter();
  // Part of the query's key, because a person who joins has used up an invitation.
  const headcount = useRuntime((state) => state.project.people.length);
  const open = useQuery({
    queryKey: ['invitations', headcount],
    queryFn: () => api.team.invitations.query(),
    placeholderData: keepPreviousData,
  });
  const sandbox = useSandboxStatus();
  const offersSandbox = useRuntime(({ project }) => headcount === 1 && !project.sandbox.settings.isOn);
  const [role, setRole] = useState<Role>('member');
  const [made, setMade] = useState<(IssuedLink & { id: string }) | null>(null);
  const invite = (
    <FormButton
      icon={UserPlus}
      label={t('invite')}
      submitLabel={t('create')}
      onSubmit={async (text) => {
        if (isOfferTaken(text)) await api.sandbox.save.mutate({ isOn: true });
        setMade(await api.team.invite.mutate({ role, note: text('note').trim() }));
        await open.refetch();
      }}
    >
      <Field label={t('role')} hint={people(`can.${role}`)}>
        <Select value={role} onChange={(event) => setRole(event.target.value as Role)}>
          <RoleOptions />
        </Select>
      </Field>
      <Field label={t('note')} hint={t('noteHint')}>
        <Input name="note" maxLength={limits.nameCharacters} />
      </Field>
      {offersSandbox && (
        <SandboxOffer problem={sandbox.data?.problem?.cause} unconfined={sandbox.data?.unconfined.total} />
      )}
    </FormButton>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint', { days: limits.invitationDays })} action={invite}>
      {made && open.data?.some(({ id }) => id === made.id) && (
        <SharedLink link={made} title={t('madeTitle')} hint={t('madeHint')} onDone={() => setMade(null)} />
      )}
      <ListFallback query={open} empty={t('empty')} />
      {open.data?.map(({ id, note, expiresAt, ...invitation }) => {
        const name = note || t('unnamed');
        return (
          <li key={id} aria-label={name} className="flex items-center gap-2 py-2.5 pr-2 pl-4">
            <div className="min-w-0 flex-1">
              <p className="truncate font-medium">{name}</p>
              <p className="text-muted text-xs">
                {t('terms', {
                  role: people(`roles.${invitation.role}`),
                  date: format.dateTime(new Date(expiresAt), { dateStyle: 'medium' }),
                })}
              </p>
            </div>
            <ConfirmButton
              icon={Trash2}
              label={t('withdraw', { name })}
              title={t('withdrawTitle')}
              description={t('withdrawHint')}
              submitLabel={t('withdrawAction')}
              onConfirm={() => api.team.withdraw.mutate({ id }).then(() => open.refetch())}
            />
          </li>
        );
      })}
    </SettingsSection>
  );
}
