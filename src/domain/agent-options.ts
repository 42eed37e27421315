import type { Choice, Controls, Setting } from './session';

export type OptionValue = string | boolean;

/** Chosen values, by the id of their option. */
export type OptionValues = Record<string, OptionValue>;

interface OptionLabel {
  id: string;
  name: string;
  description: string | null;
  /** What the agent says that it is for, such as `thought_level`. */
  category: string | null;
}

/** A config option of an agent's, other than its mode and its model. One of an unknown type can only be shown. */
export type AgentOption = OptionLabel &
  (
    | { type: 'select'; current: string; choices: Choice[] }
    | { type: 'boolean'; current: boolean }
    | { type: 'unknown'; current: string }
  );

/** One thing that a person picks. */
export type SettingChoice = { setting: Setting; value: string } | { optionId: string; value: OptionValue };

/** All that was picked for a chat or a profile. What is left out stays as the agent has it. */
export interface ChosenSettings {
  mode?: string | null;
  model?: string | null;
  options?: OptionValues;
}

export function accepts(option: AgentOption, value: OptionValue) {
  if (option.type === 'select') return option.choices.some(({ id }) => id === value);
  return option.type === 'boolean' && typeof value === 'boolean';
}

export function withChoice<Chosen extends ChosenSettings>(chosen: Chosen, choice: SettingChoice): Chosen {
  if ('setting' in choice) return { ...chosen, [choice.setting]: choice.value };
  return { ...chosen, options: { ...chosen.options, [choice.optionId]: choice.value } };
}

export function withValue(option: AgentOption, value: OptionValue | undefined): AgentOption {
  if (option.type === 'select' && typeof value === 'string') return { ...option, current: value };
  if (option.type === 'boolean' && typeof value === 'boolean') return { ...option, current: value };
  return option;
}

/** The controls as they will stand once the agent has taken these settings. */
export function showChosen(controls: Controls, { mode, model, options }: ChosenSettings): Controls {
  return {
    ...controls,
    mode: controls.mode && { ...controls.mode, current: mode ?? controls.mode.current },
    model: controls.model && { ...controls.model, current: model ?? controls.model.current },
    options: controls.options?.map((option) => withValue(option, options?.[option.id])),
  };
}
