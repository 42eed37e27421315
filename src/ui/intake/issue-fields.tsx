import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import { findIssueAddress, hostOfIssueLink } from '@/domain/issue-link';
import { useDraftPart } from '@/store/drafts';
import { useRuntime } from '@/store/runtime-store';
import { repositoryInspectionQuery } from '../board/repository-inspection-query';
import { Button } from '../kit/button';
import { Field } from '../kit/field';
import { Select } from '../kit/select';

const emptyPrompt = { prompt: '' };

interface TypedLinkNoteProps {
  draft: string;
  onPick(url: string): void;
}

/** For a description that is only an issue's address: typed by hand, or on a forge that the project lacks. */
export function TypedLinkNote({ draft, onPick }: TypedLinkNoteProps) {
  const t = useTranslations('intake');
  const link = useDraftPart(draft, emptyPrompt, ({ prompt }) => (hostOfIssueLink(prompt) ? prompt.trim() : null));
  const forges = useRuntime(({ project }) => project.forges);
  const host = link && hostOfIssueLink(link);
  if (!link || !host) return null;
  if (!findIssueAddress(link, forges)) {
    return (
      <p role="status" className="wrap-anywhere -mt-2 text-warn text-xs">
        {t('unknownForge', { host })}
      </p>
    );
  }
  return (
    <Button onClick={() => onPick(link)} className="-mt-2 self-start">
      {t('useLink')}
    </Button>
  );
}

export function IssueBaseField({
  path,
  value,
  onChange,
}: {
  path: string;
  value: string;
  onChange(name: string): void;
}) {
  const t = useTranslations();
  const { data } = useQuery(repositoryInspectionQuery(path));
  return (
    <Field label={t('newTask.base')}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{t('intake.defaultBranch')}</option>
        {[...(data?.branches ?? []), ...(data?.remoteBranches ?? [])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}
