import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Checkbox } from '../../kit/checkbox';
import { Field, Input } from '../../kit/field';
import { Select } from '../../kit/select';
import { verbatim } from '../../kit/verbatim';
import { useHasRole } from '../../shell/me';
import type { DraftProps } from './use-schedule-draft';

export function WorkspaceFields({ draft: { workspace, inPlace }, edit }: DraftProps) {
  const t = useTranslations('scheduleForm');
  const repositories = useRuntime((state) => state.project.repositories);
  const isOwner = useHasRole('owner');
  // Keeps the text field on screen while typing, even if the text so far equals a known repository's path.
  const [isTyping, setIsTyping] = useState(false);
  const isKnown = !isTyping && repositories.some(({ path }) => path === workspace);
  function choose(path: string) {
    setIsTyping(path === '');
    edit({ workspace: path });
  }
  return (
    <>
      {repositories.length > 0 && (
        <Field label={t('workspace')} path={isKnown ? 'workspace' : undefined} hint={isKnown && workspace}>
          <Select value={isKnown ? workspace : ''} onChange={(event) => choose(event.target.value)}>
            {repositories.map(({ id, name, path }) => (
              <option key={id} value={path}>
                {name}
              </option>
            ))}
            {(isOwner || !isKnown) && <option value="">{t('otherFolder')}</option>}
          </Select>
        </Field>
      )}
      {!isKnown && (
        <Field label={t(repositories.length > 0 ? 'folder' : 'workspace')} path="workspace" hint={t('folderHint')}>
          <Input
            required
            {...verbatim}
            value={workspace}
            onFocus={() => setIsTyping(true)}
            onChange={(event) => edit({ workspace: event.target.value })}
          />
        </Field>
      )}
      <Checkbox
        label={t('inPlace')}
        hint={t('inPlaceHint')}
        checked={inPlace}
        onChange={(checked) => edit({ inPlace: checked })}
      />
    </>
  );
}
