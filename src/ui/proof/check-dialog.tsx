import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { CheckSpec } from '@/domain/check';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { refuseField } from '../kit/form-problems';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { checkSubject } from './check-subject';
import { argvOf } from './command-line';
import { HiddenFilesField, storedFiles } from './hidden-files-field';

type Kind = CheckSpec['kind'];

const kinds: Kind[] = ['command', 'file', 'http', 'external'];
const literal = { autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false, className: 'font-mono' };

interface CheckDialogProps {
  /** The check to edit; without one, a new check. */
  check?: CheckSpec;
  /** A member can give a repository only a check with hidden tests. A schedule's checks can have none. */
  hiddenTests?: 'optional' | 'required' | 'none';
  onSave(check: CheckSpec): Promise<unknown>;
  onClose(): void;
}

export function CheckDialog({ check, hiddenTests = 'optional', onSave, onClose }: CheckDialogProps) {
  const t = useTranslations('checkForm');
  const checks = useTranslations('checks');
  const hidden = useTranslations('hiddenTests');
  const [kind, setKind] = useState(check?.kind ?? 'command');
  const [files, setFiles] = useState(() => storedFiles(check?.kind === 'command' ? check.hidden : []));
  const needsFiles = hiddenTests === 'required';

  function readFiles() {
    if (needsFiles && files.length === 0) throw new AppError('validation', hidden('needed'));
    const chosen = files.map(({ path, content }) => ({ path: path.trim(), content }));
    const repeated = chosen.find(({ path }, index) => chosen.findIndex((other) => other.path === path) < index);
    if (repeated) throw new AppError('validation', hidden('samePath', { path: repeated.path }));
    return chosen.length > 0 ? chosen : undefined;
  }

  function read(text: FormText): CheckSpec {
    const optional = (name: string) => text(name).trim() || null;
    const common = { name: text('name').trim(), timeoutSeconds: Number(text('timeout')) || limits.usualCheckSeconds };
    if (kind === 'external') return { ...common, kind };
    if (kind === 'file') return { ...common, kind, path: text('path').trim(), pattern: optional('pattern') };
    if (kind === 'http') return { ...common, kind, url: text('url').trim(), contains: optional('contains') };
    const argv = argvOf(text('command'));
    if (!argv) throw refuseField('argv', t('unclosedQuote'));
    return { ...common, kind, argv, junit: optional('junit'), hidden: readFiles() };
  }

  const save = useAction(
    async (text: FormText) => {
      const spec = read(text);
      await onSave({ ...spec, name: spec.name || usualName(spec) });
      toast.success(checks('saved'));
      onClose();
    },
    { inline: true },
  );
  // A name that only repeats the command follows it through an edit.
  const givenName = check && (check.kind === 'external' || check.name !== usualName(check)) ? check.name : '';
  const name = (
    <Input name="name" required={kind === 'external'} maxLength={limits.nameCharacters} defaultValue={givenName} />
  );

  const addTitle = needsFiles ? hidden('add') : checks('add');

  return (
    <FormDialog
      title={check ? t('editTitle') : addTitle}
      description={check && t('editHint')}
      submitLabel={t('save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      {!needsFiles && (
        <Field label={t('kind')}>
          <Select value={kind} onChange={(event) => setKind(event.target.value as Kind)}>
            {kinds.map((choice) => (
              <option key={choice} value={choice}>
                {t(`kinds.${choice}`)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <KindFields key={kind} kind={kind} check={check} />
      {kind === 'command' && hiddenTests !== 'none' && (
        <HiddenFilesField files={files} required={needsFiles} onChange={setFiles} />
      )}
      {kind === 'external' ? (
        <Field label={t('externalName')} path="name" hint={t('externalHint')}>
          {name}
        </Field>
      ) : (
        <div className="grid gap-4 md:grid-cols-[2fr_1fr]">
          <Field label={t('name')} path="name">
            {name}
          </Field>
          <Field label={t('timeout')} path="timeoutSeconds">
            <Input
              required
              name="timeout"
              type="number"
              min={1}
              max={limits.longestCheckSeconds}
              defaultValue={check?.timeoutSeconds ?? limits.usualCheckSeconds}
            />
          </Field>
        </div>
      )}
    </FormDialog>
  );
}

const usualName = (check: CheckSpec) => firstLine(checkSubject(check));

function KindFields({ kind, check }: { kind: Kind; check: CheckSpec | undefined }) {
  const t = useTranslations('checkForm');
  const hidden = useTranslations('hiddenTests');
  if (kind === 'command') {
    const known = check?.kind === kind ? check : undefined;
    return (
      <>
        <Field label={t('command')} path="argv" hint={t('commandHint')}>
          <Input
            required
            name="command"
            placeholder={t('commandExample')}
            defaultValue={known && checkSubject(known)}
            {...literal}
          />
        </Field>
        <Field label={t('junit')} hint={hidden('junitHint')}>
          <Input name="junit" defaultValue={known?.junit ?? ''} {...literal} />
        </Field>
      </>
    );
  }
  if (kind === 'file') {
    const known = check?.kind === kind ? check : undefined;
    return (
      <>
        <Field label={t('path')} hint={t('pathHint')}>
          <Input required name="path" defaultValue={known?.path} {...literal} />
        </Field>
        <Field label={t('pattern')} hint={t('patternHint')}>
          <Input name="pattern" defaultValue={known?.pattern ?? ''} {...literal} />
        </Field>
      </>
    );
  }
  if (kind === 'external') return null;
  const known = check?.kind === kind ? check : undefined;
  return (
    <>
      <Field label={t('url')} hint={t('urlHint')}>
        <Input required name="url" type="url" defaultValue={known?.url} {...literal} />
      </Field>
      <Field label={t('contains')}>
        <Input name="contains" defaultValue={known?.contains ?? ''} {...literal} />
      </Field>
    </>
  );
}
