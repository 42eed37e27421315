import { useState } from 'react';
import { join, split } from 'shlex';
import { useTranslations } from 'use-intl';
import { type Agent, type AgentKind, builtInKinds } from '@/domain/agent';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Checkbox } from '../kit/checkbox';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { refuseField } from '../kit/form-problems';
import { Select } from '../kit/select';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { FallbackField } from '../usage-limits/fallback-field';
import { OptionFields, SettingField } from './agent-choices';

/** Adds a profile, or with `agent` makes a new revision of it. */
export function AgentDialog({ agent, onClose }: { agent?: Agent; onClose(): void }) {
  const t = useTranslations('agentForm');
  const agents = useRuntime((state) => state.project.agents);
  const runs = useTranslations('agentRuns');
  const [allowsUnattended, setAllowsUnattended] = useState(agent?.allowsUnattended ?? false);
  const [kind, setKind] = useState<AgentKind>(agent?.kind ?? 'custom');
  const [options, setOptions] = useState(agent?.options ?? {});
  const choices = useTranslations('agentChoices');
  // A new profile of a built-in agent will offer what the others of its kind do.
  const alike = agents.find((known) => kind !== 'custom' && known.kind === kind && known.controls);
  const controls = agent?.controls ?? alike?.controls ?? null;

  function chooseKind(chosen: AgentKind) {
    setKind(chosen);
    setOptions({});
  }

  function splitCommand(line: string) {
    try {
      return line.trim() ? split(line) : null;
    } catch {
      throw refuseField('argv', t('unclosedQuote'));
    }
  }

  const save = useAction(
    async (text: FormText) => {
      const id = agent?.id ?? text('id').trim();
      if (!agent && agents.some((known) => known.id === id)) throw refuseField('id', t('idTaken', { id }));
      await api.agents.save.mutate({
        id,
        kind,
        allowsUnattended,
        options,
        fallbackAgentId: text('fallback') || null,
        name: text('name').trim() || id,
        argv: splitCommand(text('command')),
        envNames: text('variables')
          .split(/[\s,]+/)
          .filter(Boolean),
        model: text('model').trim() || null,
        mode: text('mode').trim() || null,
      });
      onClose();
    },
    { inline: true },
  );

  return (
    <FormDialog
      title={agent ? t('editTitle', { name: agent.name }) : t('addTitle')}
      description={agent ? t('editHint', { revision: agent.revision + 1 }) : t('addHint')}
      submitLabel={t('save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      {!agent && (
        <div className="grid gap-4 md:grid-cols-2">
          <Field label={t('id')}>
            <Input name="id" required {...verbatim} />
          </Field>
          <Field label={t('kind')}>
            <Select value={kind} onChange={(event) => chooseKind(event.target.value as AgentKind)}>
              <option value="custom">{t('custom')}</option>
              {builtInKinds.map((id) => (
                <option key={id} value={id}>
                  {agents.find((known) => known.id === id)?.name}
                </option>
              ))}
            </Select>
          </Field>
        </div>
      )}
      <Field label={t('name')}>
        <Input name="name" defaultValue={agent?.name} />
      </Field>
      <Field label={t('command')} path="argv" hint={t(kind === 'custom' ? 'commandHint' : 'commandHintBuiltIn')}>
        <Input
          name="command"
          required={kind === 'custom'}
          defaultValue={agent?.argv ? join(agent.argv) : ''}
          {...verbatim}
        />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        {(['model', 'mode'] as const).map((setting) => (
          <SettingField
            key={`${kind} ${setting}`}
            setting={setting}
            stored={agent?.[setting] ?? null}
            controls={controls}
          />
        ))}
        <OptionFields key={kind} offered={controls?.options ?? []} values={options} onChange={setOptions} />
      </div>
      {!controls && <p className="-mt-2 text-muted text-xs">{choices('notLearnt')}</p>}
      <Field label={t('variables')} path="envNames" hint={t('variablesHint')}>
        <Input name="variables" defaultValue={agent?.envNames.join(' ')} {...verbatim} />
      </Field>
      <FallbackField agent={agent} />
      <Checkbox
        label={runs('unattended')}
        hint={runs('unattendedHint')}
        checked={allowsUnattended}
        onChange={setAllowsUnattended}
      />
    </FormDialog>
  );
}
