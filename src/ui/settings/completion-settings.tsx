import { useTranslations } from 'use-intl';
import type { ProjectSettings } from '@/domain/project-settings';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Checkbox } from '../kit/checkbox';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

export function CompletionSettings() {
  const t = useTranslations();
  const settings = useRuntime((state) => state.project.settings);
  const isOwner = useHasRole('owner');
  const save = useAction((changes: Partial<ProjectSettings>) => api.project.saveSettings.mutate(changes));
  const shown = { ...settings, ...save.args?.[0] };
  return (
    <>
      <li className="px-4 py-3">
        <Checkbox
          label={t('projectSettings.acceptsChange')}
          hint={t('projectSettings.acceptsChangeHint')}
          checked={shown.acceptsObservedChange}
          disabled={!isOwner || save.busy}
          onChange={(acceptsObservedChange) => save.run({ acceptsObservedChange })}
        />
      </li>
      <li className="px-4 py-3">
        <Checkbox
          label={t('proofSettings.requiresApproval')}
          hint={t('proofSettings.requiresApprovalHint')}
          checked={shown.requiresApproval}
          disabled={!isOwner || save.busy}
          onChange={(requiresApproval) => save.run({ requiresApproval })}
        />
      </li>
      <li className="px-4 py-3">
        <Checkbox
          label={t('proofSettings.browserOnly')}
          hint={t('proofSettings.browserOnlyHint')}
          checked={shown.decidesInBrowserOnly}
          disabled={!isOwner || save.busy}
          onChange={(decidesInBrowserOnly) => save.run({ decidesInBrowserOnly })}
        />
      </li>
    </>
  );
}
