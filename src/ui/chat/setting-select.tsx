import type { ComponentProps } from 'react';
import type { Selector } from '@/domain/session';
import { ActionSelect } from '../kit/action-select';

type SettingSelectProps = Omit<ComponentProps<typeof ActionSelect>, 'value'> & { selector: Selector };

/** An agent can be at a value that it does not list, so that one is added. */
export function SettingSelect({ selector: { current, choices }, ...props }: SettingSelectProps) {
  return (
    <ActionSelect {...props} value={current}>
      {!choices.some(({ id }) => id === current) && <option>{current}</option>}
      {choices.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </ActionSelect>
  );
}
