import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { looksLikeAddress } from '@/domain/remote-address';
import type { Repository } from '@/domain/repository';
import type { Clone } from '@/domain/repository-remote';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { ONLY_FIELD, refuseField } from '../kit/form-problems';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useErrorToast } from '../kit/use-error-text';
import { useIsMounted } from '../kit/use-is-mounted';
import { verbatim } from '../kit/verbatim';
import { CloneProgressCard } from '../repositories/clone-progress';
import { FolderBrowser } from '../repositories/folder-browser';
import { ForgeRepositories } from '../repositories/forge-repositories';

function kindOf(source: string) {
  if (/^[/~]/.test(source)) return 'folder';
  return looksLikeAddress(source) ? 'address' : 'name';
}

interface AddRepositoryDialogProps {
  /** A URL or a path to begin with. */
  source?: string;
  /** Not called if the dialog was closed while a clone went on. */
  onAdded?(repository: Repository): void;
  onClose(): void;
}

/** One field takes a URL to clone, a folder of the server, or a name to look for on a forge. */
export function AddRepositoryDialog({ source = '', onAdded, onClose }: AddRepositoryDialogProps) {
  const t = useTranslations();
  const showError = useErrorToast();
  const [forge, ...otherForges] = useRuntime((state) => state.project.forges);
  const [typed, setTyped] = useState(source);
  const [clone, setClone] = useState<Clone | null>(null);
  const isOpen = useIsMounted();

  /** Undefined if it was stopped. */
  async function cloneToEnd(url: string) {
    let current = await api.repositories.clone.mutate({ url });
    while (current.status === 'running') {
      setClone(current);
      current = await api.repositories.followClone.query({ cloneId: current.id, after: current.revision });
    }
    if (current.status === 'cancelled') return void toast.info(t('addRepository.stopped'));
    if (current.status === 'failed') {
      const { cause, detail } = current.problem;
      throw new AppError('precondition', `${t(`repositoryRemote.problem.${cause}`)}\n\n${detail}`.trim());
    }
    const { repositoryId } = current;
    return (await api.repositories.list.query()).find(({ id }) => id === repositoryId);
  }

  const add = useAction(
    async (chosen: string) => {
      if (kindOf(chosen) === 'name') throw refuseField('source', t('addRepository.neither'));
      const adding =
        kindOf(chosen) === 'folder' ? api.repositories.addFolder.mutate({ path: chosen }) : cloneToEnd(chosen);
      const repository = await adding
        .catch((error) => {
          if (isOpen.current) throw error;
          void showError(error, { title: t('addRepository.notCloned') });
        })
        .finally(() => setClone(null));
      if (!repository) return;
      toast.success(t('repositoryForm.added', { name: repository.name }));
      if (!isOpen.current) return;
      onAdded?.(repository);
      onClose();
    },
    { inline: true },
  );

  const chosen = typed.trim();
  const kind = kindOf(chosen);
  // An error is about what was sent, and not about what has been typed since.
  const [sent, setSent] = useState('');
  function submit(wanted: string) {
    setSent(wanted);
    void add.run(wanted);
  }
  const hints = { name: 'hint', address: 'addressHint', folder: 'folderHint' } as const;

  return (
    <FormDialog
      title={t('repositoryForm.add')}
      description={t('repositoryForm.addHint')}
      submitLabel={t(kind === 'address' ? 'addRepository.clone' : 'repositoryForm.addShort')}
      closeLabel={clone ? t('common.close') : undefined}
      action={{ busy: add.busy, error: sent === chosen ? add.error : null }}
      onSubmit={() => submit(chosen)}
      onClose={onClose}
    >
      <Field
        path={ONLY_FIELD}
        label={t(forge ? 'addRepository.sourceOrName' : 'addRepository.source')}
        hint={t(`addRepository.${hints[kind]}`)}
      >
        <Input
          required
          readOnly={add.busy}
          placeholder={t(forge ? 'addRepository.searchPlaceholder' : 'addRepository.placeholder')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          {...verbatim}
        />
      </Field>
      {clone?.status === 'running' && <CloneProgressCard {...clone} />}
      {kind === 'folder' && <FolderBrowser path={chosen} onChoose={setTyped} />}
      {kind === 'name' && forge && (
        <ForgeRepositories
          forges={[forge, ...otherForges]}
          search={chosen}
          onChoose={(url) => {
            setTyped(url);
            submit(url);
          }}
        />
      )}
      {kind === 'name' && (
        <Button icon={FolderOpen} className="md:self-start" onClick={() => setTyped('~/')}>
          {t('addRepository.browse')}
        </Button>
      )}
    </FormDialog>
  );
}
