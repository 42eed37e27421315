import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { AgentOption, OptionValue, OptionValues } from '@/domain/agent-options';
import type { Choice, Controls, Setting } from '@/domain/session';
import { Field, Input } from '../kit/field';
import { Select } from '../kit/select';
import { verbatim } from '../kit/verbatim';

/** No agent's id for a choice holds a line break. */
const OTHER = '\n';

const choiceOptions = (choices: Choice[]) =>
  choices.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));

interface SettingFieldProps {
  setting: Setting;
  stored: string | null;
  controls: Controls | null;
}

/** A list of what the agent last offered. Agents take models that they do not list, so an id can be typed too. */
export function SettingField({ setting, stored, controls }: SettingFieldProps) {
  const t = useTranslations();
  const choices = controls?.[setting]?.choices ?? [];
  const isUnlisted = stored !== null && !choices.some(({ id }) => id === stored);
  const [wantsOther, setWantsOther] = useState(false);
  const usual = t('agentForm.usual');
  return (
    <Field label={t(`agentForm.${setting}`)}>
      {choices.length === 0 || wantsOther ? (
        <Input name={setting} defaultValue={stored ?? ''} placeholder={usual} autoFocus={wantsOther} {...verbatim} />
      ) : (
        <Select
          name={setting}
          defaultValue={stored ?? ''}
          onChange={({ target }) => setWantsOther(target.value === OTHER)}
        >
          <option value="">{usual}</option>
          {choiceOptions(choices)}
          {isUnlisted && <option>{stored}</option>}
          <option value={OTHER}>{t('agentChoices.other')}</option>
        </Select>
      )}
    </Field>
  );
}

interface OptionFieldsProps {
  offered: AgentOption[];
  values: OptionValues;
  onChange(values: OptionValues): void;
}

/** An option that is stored but no longer offered is listed too, so that it can be cleared. */
export function OptionFields({ offered, values, onChange }: OptionFieldsProps) {
  const t = useTranslations();
  const [storedIds] = useState(Object.keys(values));
  const ids = [...new Set([...offered.map(({ id }) => id), ...storedIds])];
  const onOff = [
    { value: true, name: t('agentChoices.on') },
    { value: false, name: t('agentChoices.off') },
  ];

  function choose(id: string, value: OptionValue | undefined) {
    const { [id]: _before, ...others } = values;
    onChange(value === undefined ? others : { ...others, [id]: value });
  }

  return ids.map((id) => {
    const option = offered.find((candidate) => candidate.id === id);
    const chosen = Object.hasOwn(values, id) ? values[id] : undefined;
    const choices: { value: OptionValue | undefined; name: string }[] = [
      { value: undefined, name: option?.type === 'unknown' ? option.current : t('agentForm.usual') },
      ...(option?.type === 'select' ? option.choices.map(({ id: value, name }) => ({ value, name })) : []),
      ...(option?.type === 'boolean' ? onOff : []),
    ];
    if (!choices.some(({ value }) => value === chosen)) choices.push({ value: chosen, name: String(chosen) });
    const hint = option?.type === 'unknown' ? t('agentSettings.unknownType') : option?.description;
    return (
      <Field key={id} label={option?.name ?? id} hint={option ? hint : t('agentChoices.notOffered')}>
        <Select
          value={String(chosen ?? OTHER)}
          disabled={option?.type === 'unknown' && chosen === undefined}
          onChange={({ target }) => choose(id, choices[target.selectedIndex]?.value)}
        >
          {choices.map(({ value = OTHER, name }) => (
            <option key={`${typeof value} ${value}`} value={String(value)}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    );
  });
}
