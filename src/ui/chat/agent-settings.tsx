import clsx from 'clsx';
import { SlidersHorizontal } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { AgentOption, SettingChoice } from '@/domain/agent-options';
import type { Controls, Selector } from '@/domain/session';
import { Button } from '../kit/button';
import { FailedPopup, onDemand } from '../kit/on-demand';
import { SettingSelect } from './setting-select';
import type { SettingsPopoverProps } from './settings-popover';

const SettingsPopover = onDemand<SettingsPopoverProps & { onGiveUp(): void }>(
  () => import('./settings-popover'),
  ({ trigger, onGiveUp }, retry) => (
    <>
      {trigger}
      <FailedPopup retry={retry} onClose={onGiveUp} />
    </>
  ),
);

export interface AgentSettingsProps {
  controls: Controls | null;
  disabled?: boolean;
  /** A choice is on its way, and no other is taken meanwhile. */
  busy?: boolean;
  onChoose(choice: SettingChoice): void;
}

const nameOfCurrent = ({ current, choices }: Selector) => choices.find(({ id }) => id === current)?.name ?? current;

/** The effort, and whatever is not at its first choice or is switched on. */
function highlights(options: AgentOption[]) {
  return options.flatMap((option) => {
    if (option.type === 'boolean') return option.current ? option.name : [];
    if (option.type === 'unknown') return [];
    const standsOut = option.category === 'thought_level' || option.current !== option.choices[0]?.id;
    return standsOut ? nameOfCurrent(option) : [];
  });
}

/**
 * An agent's mode, model and options, as items of a toolbar. The options are behind one button. A phone has room for one
 * item, so there the button holds the mode and the model too.
 */
export function AgentSettings(props: AgentSettingsProps) {
  const { controls, disabled, busy, onChoose } = props;
  const t = useTranslations('agentSettings');
  const [wasOpened, setWasOpened] = useState(false);
  if (!controls) return null;

  const options = controls.options ?? [];
  const selectors = [controls.mode, controls.model].filter((selector) => selector !== null);
  const foldsOnPhone = options.length > 0 || selectors.length > 1;
  const trigger = (
    <Button
      variant="ghost"
      icon={SlidersHorizontal}
      aria-label={t('title')}
      aria-haspopup="dialog"
      title={t('title')}
      disabled={disabled}
      onClick={() => setWasOpened(true)}
      className={clsx('shrink! min-w-8 px-2! font-normal text-xs', options.length === 0 && 'md:hidden')}
    >
      <span className="truncate empty:hidden md:hidden">{selectors.map(nameOfCurrent).join(' · ')}</span>
      <span className="truncate empty:hidden max-md:hidden">{highlights(options).join(' · ')}</span>
    </Button>
  );
  return (
    <>
      {(['mode', 'model'] as const).map((setting) => {
        const selector = controls[setting];
        return (
          selector && (
            <SettingSelect
              key={setting}
              quiet
              aria-label={t(setting)}
              selector={selector}
              disabled={disabled}
              busy={busy}
              onChoose={(value) => onChoose({ setting, value })}
              className={clsx('max-w-48 text-xs', foldsOnPhone && 'max-md:hidden')}
            />
          )
        );
      })}
      {foldsOnPhone && (
        <Suspense fallback={trigger}>
          {wasOpened ? <SettingsPopover {...props} trigger={trigger} onGiveUp={() => setWasOpened(false)} /> : trigger}
        </Suspense>
      )}
    </>
  );
}
