import { useQueries } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import { Field, Textarea } from '../kit/field';
import { FixAttemptsSelect } from '../proof/fix-attempts-select';
import { repositoryChecksQuery } from '../proof/repository-checks-query';

interface CheckChoices {
  checkLines: string;
  fixAttempts: number;
}

interface CheckFieldsProps extends CheckChoices {
  /** The names of the repositories' own checks. */
  inherited: string[];
  onChange(changed: Partial<CheckChoices>): void;
}

export const useInheritedChecks = (repositoryIds: string[]) =>
  useQueries({ queries: repositoryIds.map(repositoryChecksQuery) }).flatMap(
    ({ data }) => data?.checks.map(({ name }) => name) ?? [],
  );

export function CheckFields({ checkLines, fixAttempts, inherited, onChange }: CheckFieldsProps) {
  const t = useTranslations();
  const hints = [
    t('newTaskProof.checksHint'),
    inherited.length > 0 ? t('newTaskProof.inherited', { names: inherited.join(', ') }) : '',
  ];
  return (
    <>
      <Field label={t('newTaskProof.checks')} path="checks" hint={hints.join(' ')}>
        <Textarea
          rows={2}
          autoCapitalize="off"
          autoCorrect="off"
          spellCheck={false}
          placeholder={t('checkForm.commandExample')}
          value={checkLines}
          onChange={(event) => onChange({ checkLines: event.target.value })}
          className="font-mono"
        />
      </Field>
      {(checkLines.trim() !== '' || inherited.length > 0) && (
        <Field label={t('checks.fixAttempts')} path="fixAttempts">
          <FixAttemptsSelect value={fixAttempts} onChoose={(count) => onChange({ fixAttempts: count })} />
        </Field>
      )}
    </>
  );
}
