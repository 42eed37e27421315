import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { LogOut, UserMinus } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Role, roles } from '@/domain/access';
import type { Teammate } from '@/domain/team';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { ActionSelect } from '../kit/action-select';
import { ConfirmButton } from '../kit/confirm-button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole, useMe } from '../shell/me';
import { Avatar } from './avatar';

export function RoleOptions() {
  const t = useTranslations('people');
  return roles.map((role) => (
    <option key={role} value={role}>
      {t(`roles.${role}`)}
    </option>
  ));
}

export function PeopleSection() {
  const t = useTranslations('people');
  const people = useRuntime((state) => state.project.people);
  const emails = useQuery({
    queryKey: ['emails', people.map(({ id }) => id)],
    queryFn: async () => new Map((await api.team.list.query()).map(({ id, email }) => [id, email])),
    placeholderData: keepPreviousData,
  });
  return (
    <SettingsSection title={t('title')} hint={t('hint')}>
      {people.map((person) => (
        <PersonRow key={person.id} person={person} email={emails.data?.get(person.id)} />
      ))}
    </SettingsSection>
  );
}

/** It asks first: a viewer's work is ended, and an owner who steps down cannot undo it. */
function RoleSelect({ person: { id, name, role } }: { person: Teammate }) {
  const t = useTranslations('people');
  const [wanted, setWanted] = useState<Role | null>(null);
  return (
    <>
      <ActionSelect
        quiet
        aria-label={t('roleOf', { name })}
        value={role}
        onChoose={(chosen) => setWanted(chosen as Role)}
        className="-mr-2 shrink-0"
      >
        <RoleOptions />
      </ActionSelect>
      {wanted && (
        <ConfirmDialog
          danger={wanted === 'viewer'}
          title={t('changeRole.title', { name, role: t(`roles.${wanted}`) })}
          description={wanted === 'viewer' ? `${t('can.viewer')} ${t('changeRole.workEnds')}` : t(`can.${wanted}`)}
          submitLabel={t('changeRole.action')}
          onConfirm={() => api.team.setRole.mutate({ person: id, role: wanted })}
          onClose={() => setWanted(null)}
        />
      )}
    </>
  );
}

function PersonRow({ person, email }: { person: Teammate; email: string | null | undefined }) {
  const t = useTranslations('people');
  const { id, name, role } = person;
  const isOwner = useHasRole('owner');
  const isMe = useMe().data?.id === id;
  const isHere = useRuntime(({ visits }) => visits.some(({ userId }) => userId === id));
  const going = isMe ? 'leave' : 'remove';
  return (
    <li aria-label={name} className="flex items-center gap-3 py-2.5 pr-2 pl-4">
      <Avatar person={person} className="size-8 text-sm max-sm:hidden" />
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere font-medium">{name}</p>
        <p className="wrap-anywhere min-h-4 text-muted text-xs">
          {[isMe ? t('you') : isHere && t('online'), email].filter(Boolean).join(' · ')}
        </p>
      </div>
      {isOwner ? <RoleSelect person={person} /> : <span className="text-muted last:mr-2">{t(`roles.${role}`)}</span>}
      {(isOwner || isMe) && (
        <ConfirmButton
          icon={isMe ? LogOut : UserMinus}
          label={t(`${going}.label`, { name })}
          title={t(`${going}.title`, { name })}
          description={t(`${going}.hint`)}
          submitLabel={t(`${going}.action`)}
          onConfirm={() => api.team.remove.mutate({ person: id })}
        />
      )}
    </li>
  );
}
