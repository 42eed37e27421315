import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { useTranslations } from 'use-intl';
import type { AgentOption, OptionValue } from '@/domain/agent-options';
import { Checkbox } from '../kit/checkbox';
import { Field } from '../kit/field';
import type { AgentSettingsProps } from './agent-settings';
import { SettingSelect } from './setting-select';

export interface SettingsPopoverProps extends AgentSettingsProps {
  trigger: ReactElement;
}

export default function SettingsPopover({ trigger, controls, busy = false, onChoose }: SettingsPopoverProps) {
  const t = useTranslations('agentSettings');
  return (
    <Popover.Root defaultOpen>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={t('title')}
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={10}
          className="z-40 flex max-h-(--radix-popover-content-available-height) w-[calc(100vw-20px)] animate-appear flex-col gap-3 overflow-y-auto rounded-xl border border-edge bg-raised p-3.5 shadow-float outline-none sm:w-80"
        >
          <div className="grid grid-cols-2 gap-3 empty:hidden md:hidden">
            {(['mode', 'model'] as const).map((setting) => {
              const selector = controls?.[setting];
              return (
                selector && (
                  <Field key={setting} label={t(setting)}>
                    <SettingSelect selector={selector} busy={busy} onChoose={(value) => onChoose({ setting, value })} />
                  </Field>
                )
              );
            })}
          </div>
          {controls?.options?.map((option) => (
            <OptionControl
              key={option.id}
              option={option}
              busy={busy}
              onChoose={(value) => onChoose({ optionId: option.id, value })}
            />
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface OptionControlProps {
  option: AgentOption;
  busy: boolean;
  onChoose(value: OptionValue): void;
}

function OptionControl({ option, busy, onChoose }: OptionControlProps) {
  const t = useTranslations('agentSettings');
  const hint = option.description ?? undefined;
  switch (option.type) {
    case 'select':
      return (
        <Field label={option.name} hint={hint}>
          <SettingSelect selector={option} busy={busy} onChoose={onChoose} />
        </Field>
      );
    case 'boolean':
      return (
        <Checkbox
          label={option.name}
          hint={hint}
          checked={option.current}
          onChange={(checked) => {
            if (!busy) onChoose(checked);
          }}
        />
      );
    case 'unknown':
      return (
        <div className="wrap-anywhere">
          <p>
            <span className="font-medium">{option.name}</span> {option.current}
          </p>
          <p className="text-muted text-xs">{t('unknownType')}</p>
        </div>
      );
  }
}
