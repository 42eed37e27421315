import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { hasHiddenTests } from '@/domain/check';
import type { Repository } from '@/domain/repository';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { AddCheck, CheckActions, type SaveCheck } from '../proof/check-actions';
import { CheckDialog } from '../proof/check-dialog';
import { checkSubject } from '../proof/check-subject';
import { lineOf } from '../proof/command-line';
import { repositoryChecksQuery } from '../proof/repository-checks-query';
import { useProposal } from '../proposal/use-proposal';
import { useHasRole } from '../shell/me';

/** The checks that every task of a repository has. */
export function RepositoryChecks({ repository }: { repository: Repository }) {
  const { id: repositoryId, name } = repository;
  const t = useTranslations();
  const isOwner = useHasRole('owner');
  const isMember = useHasRole('member');
  const [isAddingHidden, setIsAddingHidden] = useState(false);
  const proposal = useProposal(repository.path);
  const queries = useQueryClient();
  const { data, error } = useQuery(repositoryChecksQuery(repositoryId));
  // The server sends the repository anew whenever somebody changes its checks.
  useEffect(() => {
    void queries.invalidateQueries(repositoryChecksQuery(repository.id));
  }, [queries, repository]);
  const save: SaveCheck = (input) => api.proof.saveRepositoryCheck.mutate(keyed({ repositoryId, ...input }));
  const accept = useAction(async (argv: string[]) => {
    await api.proof.saveRepositoryCheck.mutate(keyed({ repositoryId, check: { kind: 'command' as const, argv } }));
    toast.success(t('checks.saved'));
  });
  if (!data) return <ErrorNote error={error} />;
  // A proposal offers checks together with their set-up, so single suggestions are left out while there is one.
  const suggestions = proposal.isPending || proposal.data?.checks.length ? [] : data.suggestions;
  return (
    <section aria-label={t('proofSettings.checks', { name })} className="flex flex-col gap-2.5">
      {data.checks.length === 0 ? (
        <p className="text-muted text-xs">{t('proofSettings.noChecks')}</p>
      ) : (
        <ul className="divide-y rounded-lg border">
          {data.checks.map((check) => (
            <li key={check.id} className="flex min-h-10 items-center gap-2 py-1 pr-1 pl-3">
              <div className="wrap-anywhere flex flex-1 flex-wrap items-baseline gap-x-2">
                {check.name}
                <span className="text-muted text-xs">
                  {check.name === checkSubject(check) ? (
                    t(`checkForm.kinds.${check.kind}`)
                  ) : (
                    <code>{checkSubject(check)}</code>
                  )}
                </span>
                {check.kind === 'command' && hasHiddenTests(check) && (
                  <span className="text-muted text-xs">
                    {t('proofSettings.hiddenFiles', { count: check.hidden?.length ?? 0 })}
                  </span>
                )}
              </div>
              {isOwner && <CheckActions check={check} onSave={save} />}
            </li>
          ))}
        </ul>
      )}
      {isOwner && (
        <div className="flex flex-wrap gap-2">
          <AddCheck onSave={save} />
          {suggestions.map((argv) => (
            <Button
              key={lineOf(argv)}
              variant="ghost"
              icon={Plus}
              aria-label={t('proofSettings.suggestion', { command: lineOf(argv) })}
              disabled={accept.busy}
              busy={accept.args?.[0] === argv}
              onClick={() => accept.run(argv)}
              className="border border-edge border-dashed"
            >
              <code className="text-xs">{lineOf(argv)}</code>
            </Button>
          ))}
        </div>
      )}
      {isMember && !isOwner && (
        <Button icon={Plus} onClick={() => setIsAddingHidden(true)} className="self-start">
          {t('hiddenTests.add')}
        </Button>
      )}
      {isAddingHidden && (
        <CheckDialog
          hiddenTests="required"
          onSave={(check) => save({ check })}
          onClose={() => setIsAddingHidden(false)}
        />
      )}
    </section>
  );
}
