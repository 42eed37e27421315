import { CircleCheck, Ellipsis, KeyRound, Trash2, UserRound, UserRoundX, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Forge, forgeNames } from '@/domain/forge';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Badge, type Look } from '../kit/badge';
import { Button, IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Menu } from '../kit/menu';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';
import { CheckButton } from './check-button';
import { needsNewToken, problemLooks, useForgeProblemText, withoutScheme } from './forge-problem';
import { TokenDialog } from './token-dialog';
import { UnencryptedWarning } from './token-field';
import { useOwnToken } from './use-own-token';
import { WebhookDetails } from './webhook-details';

type Opened = 'project' | 'own' | 'removeOwn' | 'remove' | 'webhook';

const connectedLook: Look = { icon: CircleCheck, tone: 'good' };

function Note({ action, children }: { action?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center gap-2 rounded-md bg-wash px-2.5 py-2 text-xs">
      <p role="status" className="wrap-anywhere flex-1 basis-56">
        {children}
      </p>
      {action}
    </div>
  );
}

export function ForgeRow({ forge }: { forge: Forge }) {
  const t = useTranslations('forges');
  const { id: forgeId, kind, url, login, problem } = forge;
  const host = withoutScheme(url);
  const isOwner = useHasRole('owner');
  const isMember = useHasRole('member');
  const own = useOwnToken(forge);
  const problemText = useForgeProblemText();
  const linked = useRuntime(({ project }) => project.repositories).filter((each) => each.forgeId === forgeId);
  const pollFailures = forge.pollFailures.filter(({ repositoryId }) => linked.some(({ id }) => id === repositoryId));
  const [opened, setOpened] = useState<Opened | null>(null);
  const close = () => setOpened(null);

  const facts = [
    forgeNames[kind],
    t('actsAs', { login }),
    own && t('youActAs', { login: own.login }),
    t('repositories', { count: linked.length }),
  ];
  const ownItems = [
    { label: t(own ? 'replaceOwn' : 'useOwn'), icon: UserRound, onSelect: () => setOpened('own') },
    ...(own ? [{ label: t('removeOwn'), icon: UserRoundX, onSelect: () => setOpened('removeOwn') }] : []),
  ];
  const ownerItems = [
    { label: t('replaceProject'), icon: KeyRound, onSelect: () => setOpened('project') },
    { label: t('webhook'), icon: Webhook, onSelect: () => setOpened('webhook') },
    { label: t('remove'), icon: Trash2, danger: true, onSelect: () => setOpened('remove') },
  ];
  const replaceButton = (whose: 'project' | 'own') => (
    <Button onClick={() => setOpened(whose)}>{t(whose === 'own' ? 'replaceOwn' : 'replaceProject')}</Button>
  );

  async function removeOwn() {
    await api.forges.removeOwnToken.mutate(keyed({ forgeId }));
    toast.success(t('ownRemoved'));
  }
  async function remove() {
    await api.forges.remove.mutate(keyed({ forgeId }));
    toast.success(t('removed', { host }));
  }

  return (
    <li aria-label={host} className="py-3 pr-2 pl-4">
      <div className="flex items-center gap-1">
        <div className="mr-2 flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-0.5">
          <h3 className="wrap-anywhere font-medium">{host}</h3>
          <Badge {...(problem ? problemLooks[problem.cause] : connectedLook)}>
            {t(`state.${problem?.cause ?? 'connected'}`)}
          </Badge>
        </div>
        {isMember && (
          <>
            <CheckButton forge={forge} />
            <Menu
              trigger={<IconButton icon={Ellipsis} label={t('actions', { host })} />}
              groups={isOwner ? [{ items: ownItems }, { items: ownerItems }] : [{ items: ownItems }]}
            />
          </>
        )}
      </div>
      <p className="wrap-anywhere mr-2 text-muted text-xs max-md:mt-1.5">{facts.filter(Boolean).join(' · ')}</p>
      <div className="mt-2 mr-2 flex flex-col gap-2 empty:hidden">
        {problem && (
          <Note action={isOwner && needsNewToken(problem) && replaceButton('project')}>
            {problemText(problem, { mayReplace: isOwner })}
            <TimeAgo at={problem.since} className="ml-2 whitespace-nowrap text-muted" />
          </Note>
        )}
        {own?.problem && (
          <Note action={needsNewToken(own.problem) && replaceButton('own')}>
            {t('ownProblem', { message: problemText(own.problem) })}
          </Note>
        )}
        {!problem &&
          pollFailures.map(({ repositoryId, path, message }) => (
            <Note key={repositoryId}>{t('pollFailure', { path, message })}</Note>
          ))}
        <UnencryptedWarning url={url} />
        {opened === 'webhook' && <WebhookDetails forge={forge} onClose={close} />}
      </div>
      {(opened === 'project' || opened === 'own') && <TokenDialog forge={forge} whose={opened} onClose={close} />}
      {opened === 'removeOwn' && (
        <ConfirmDialog
          title={t('removeOwnTitle', { host })}
          description={t('removeOwnHint', { login })}
          submitLabel={t('remove')}
          onConfirm={removeOwn}
          onClose={close}
        />
      )}
      {opened === 'remove' && (
        <ConfirmDialog
          title={t('removeTitle', { host })}
          description={t('removeHint')}
          submitLabel={t('remove')}
          onConfirm={remove}
          onClose={close}
        >
          {linked.length > 0 && (
            <div>
              <p>{t('removeStops')}</p>
              <ul className="wrap-anywhere mt-1.5 list-disc pl-5 font-mono text-xs/5">
                {linked.map(({ id, forgePath }) => (
                  <li key={id}>{forgePath}</li>
                ))}
              </ul>
            </div>
          )}
        </ConfirmDialog>
      )}
    </li>
  );
}
