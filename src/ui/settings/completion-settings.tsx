import { useTranslations } from 'use-intl';
import type { ProjectSettings } from '@/domain/live';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Checkbox } from '../kit/checkbox';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

export function CompletionSettings() {
  const t = useTranslations('settings');
  const settings = useRuntime((state) => state.project.settings);
  const isOwner = useHasRole('owner');
  const save = useAction((changes: Partial<ProjectSettings>) => api.project.saveSettings.mutate(changes));
  return (
    <li className="px-4 py-3">
      <Checkbox
        label={t('acceptsChange')}
        hint={t('acceptsChangeHint')}
        checked={settings.acceptsObservedChange}
        disabled={!isOwner || save.busy}
        onChange={(acceptsObservedChange) => save.run({ acceptsObservedChange })}
      />
    </li>
  );
}
