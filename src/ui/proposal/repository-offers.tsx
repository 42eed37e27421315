import { useQueryClient } from '@tanstack/react-query';
import { Check, ChevronRight, FlaskConical, type LucideIcon, ShieldCheck, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import { hasSomethingToAccept, type Proposal } from '@/domain/proposal';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { checkSubject } from '../proof/check-subject';
import { repositoryChecksQuery } from '../proof/repository-checks-query';
import { useHasRole } from '../shell/me';
import { type RepositoryProposal, useProposal } from './use-proposal';

const SHORT_COMMAND_CHARACTERS = 50;

interface RepositoryOffersProps {
  /** The repository's top folder. */
  root: string;
  /** Told of each acceptance as it is sent, so that a form can wait for it. */
  onAccept?(answer: Promise<unknown>): void;
}

/** What a repository lacks for its tasks to be proven, each with the one tap that adds it. */
export function RepositoryOffers({ root, onAccept }: RepositoryOffersProps) {
  const { data } = useProposal(root);
  return data ? <Offers proposal={data} onAccept={onAccept} /> : null;
}

function Offers({ proposal, onAccept }: { proposal: RepositoryProposal } & Pick<RepositoryOffersProps, 'onAccept'>) {
  const { root, repository, setupCommand, tools, checks, missingTests, unreadable } = proposal;
  const t = useTranslations();
  const format = useFormatter();
  const queries = useQueryClient();
  const isOwner = useHasRole('owner');
  const people = useRuntime((state) => state.project.people);
  const ownerNames = people.filter(({ role }) => role === 'owner').map((owner) => owner.name);
  const owners = format.list(ownerNames, { type: 'disjunction' });
  const name = root.slice(root.lastIndexOf('/') + 1);

  async function send(accepted: { checks: Proposal['checks']; checksIn?: 'clean' }, success: string) {
    const input = { path: root, setupCommand, previousSetupCommand: repository?.setupCommand, ...accepted };
    const answer = api.proposals.accept.mutate(keyed(input));
    onAccept?.(answer);
    try {
      await queries.invalidateQueries(repositoryChecksQuery((await answer).id));
      toast.success(success);
    } finally {
      await queries.invalidateQueries({ queryKey: ['proposal', root] });
    }
  }
  const accept = useAction(() => send({ checks }, t('proposal.accepted', { name })), { inline: true });
  const switchToClean = useAction(
    () => send({ checks: [], checksIn: 'clean' }, t('cleanCheckout.switched', { name })),
    { inline: true },
  );

  return (
    <>
      {hasSomethingToAccept(proposal) && (
        <Offer
          icon={WandSparkles}
          title={t('proposal.title', { name })}
          hints={[isOwner ? t('proposal.hint') : t('proposal.ownersOnly', { owners })]}
          action={
            isOwner && (
              <Button variant="primary" icon={Check} busy={accept.busy} onClick={() => accept.run()}>
                {t('proposal.accept')}
              </Button>
            )
          }
        >
          <dl className="grid gap-x-3 gap-y-1.5 text-xs md:grid-cols-[auto_1fr]">
            {setupCommand !== null && (
              <Row label={t('proposal.setUp')}>
                <Command summary={t('proposal.installs', { tools: format.list(tools) })} line={setupCommand} />
              </Row>
            )}
            {checks.length > 0 && (
              <Row label={t('proposal.checks')}>
                {checks.map((check) => (
                  <Command key={checkSubject(check)} summary={check.name} line={checkSubject(check)} />
                ))}
              </Row>
            )}
          </dl>
          <ErrorNote error={accept.error} />
        </Offer>
      )}
      {missingTests.length > 0 && unreadable.length === 0 && (
        <Offer
          icon={FlaskConical}
          title={t('proposal.noTests', { name })}
          hints={[...missingTests.map((kind) => t(`proposal.missing.${kind}`)), t('proposal.otherWay')]}
        />
      )}
      {unreadable.map((file) => (
        <p key={file.path} className="wrap-anywhere text-warn text-xs">
          {t('proposal.unreadable', file)}
        </p>
      ))}
      {repository?.checksIn === 'workspace' && (
        <Offer
          icon={ShieldCheck}
          title={t('cleanCheckout.title', { name })}
          hints={[
            t('cleanCheckout.why'),
            ...(isOwner && setupCommand !== null ? [t('cleanCheckout.withSetUp')] : []),
            ...(isOwner ? [] : [t('cleanCheckout.ownersOnly', { owners })]),
          ]}
          action={
            isOwner && (
              <Button busy={switchToClean.busy} onClick={() => switchToClean.run()}>
                {t('cleanCheckout.switch')}
              </Button>
            )
          }
        >
          <ErrorNote error={switchToClean.error} />
        </Offer>
      )}
    </>
  );
}

interface OfferProps {
  icon: LucideIcon;
  title: string;
  hints: string[];
  action?: ReactNode;
  children?: ReactNode;
}

/** The action stands beside the title on a desktop, and last on a phone. */
function Offer({ icon: Icon, title, hints, action, children }: OfferProps) {
  return (
    <section
      aria-label={title}
      className="grid gap-x-3 gap-y-2.5 rounded-lg border bg-canvas p-3 md:grid-cols-[1fr_auto]"
    >
      <div className="flex min-w-0 gap-2.5">
        <Icon className="mt-0.5 text-muted" />
        <div className="wrap-anywhere">
          <p className="font-medium">{title}</p>
          <p className="text-muted text-xs">{hints.join(' ')}</p>
        </div>
      </div>
      {action && <div className="flex items-start max-md:order-last max-md:*:flex-1">{action}</div>}
      <div className="flex min-w-0 flex-col gap-2.5 empty:hidden md:col-span-2 md:pl-6.5">{children}</div>
    </section>
  );
}

function Row({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted md:py-1">{label}</dt>
      <dd className="flex min-w-0 flex-col gap-1">{children}</dd>
    </>
  );
}

/** A long command is folded behind its summary. */
function Command({ summary, line }: { summary: string; line: string }) {
  const code = <code className="wrap-anywhere block whitespace-pre-wrap px-2 py-1">{line}</code>;
  if (line.length <= SHORT_COMMAND_CHARACTERS) return <div className="rounded-md bg-wash">{code}</div>;
  return (
    <details className="group rounded-md bg-wash">
      <summary className="target wrap-anywhere flex cursor-pointer items-center justify-between gap-2 rounded-md px-2 py-1">
        {summary}
        <ChevronRight className="size-3.5 text-muted transition group-open:rotate-90" />
      </summary>
      {code}
    </details>
  );
}
