import { useTranslations } from 'use-intl';
import { matchAgent, namesAnAgent, SECOND_AGENT, TASK_AGENT } from '@/domain/step-profile';
import type { RequestedProfile } from '@/domain/workflow';
import { useRuntime } from '@/store/runtime-store';
import { Field, Input } from '../kit/field';
import { Select } from '../kit/select';

interface ProfileFieldsProps {
  profile: RequestedProfile | null;
  /** What having no profile is called. */
  inherits: 'inheritWorkflow' | 'inheritCurrent';
  onChange(profile: RequestedProfile | null): void;
}

export function ProfileFields({ profile, inherits, onChange }: ProfileFieldsProps) {
  const t = useTranslations('editorProfile');
  const agents = useRuntime((state) => state.project.agents);
  const names = new Set(agents.map(({ name }) => name));
  if (profile && namesAnAgent(profile)) names.add(profile.agentName);

  function hintFor(requested: RequestedProfile) {
    if (requested.agentName === SECOND_AGENT) return t('secondAgentHint');
    if (!namesAnAgent(requested)) return t('handover');
    const match = matchAgent(agents, requested);
    if (!match) return <span className="text-warn">{t('unmatched', { name: requested.agentName })}</span>;
    return match.name === requested.agentName ? t('handover') : t('matched', { name: match.name });
  }

  return (
    <>
      <Field label={t('label')} hint={profile && hintFor(profile)}>
        <Select
          value={profile?.agentName ?? ''}
          onChange={({ target: { value } }) =>
            onChange(value ? { model: '', mode: '', ...profile, agentName: value } : null)
          }
        >
          <option value="">{t(inherits)}</option>
          <option value={TASK_AGENT}>{t('taskAgent')}</option>
          <option value={SECOND_AGENT}>{t('secondAgent')}</option>
          <optgroup label={t('projectAgents')}>
            {[...names].map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </optgroup>
        </Select>
      </Field>
      {profile && (
        <div className="grid grid-cols-2 gap-4">
          {(['model', 'mode'] as const).map((setting) => (
            <Field key={setting} label={t(setting)}>
              <Input
                value={profile[setting]}
                placeholder={t('usual')}
                autoCapitalize="off"
                spellCheck={false}
                onChange={({ target }) => onChange({ ...profile, [setting]: target.value })}
              />
            </Field>
          ))}
        </div>
      )}
    </>
  );
}
