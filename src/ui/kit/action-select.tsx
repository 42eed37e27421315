import clsx from 'clsx';
import { type ComponentProps, type KeyboardEvent, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { Button } from './button';
import { Select } from './select';

interface ActionSelectProps extends Omit<ComponentProps<typeof Select>, 'value' | 'onChange'> {
  value: string;
  /** Takes no choice meanwhile, but keeps the focus, which `disabled` would drop. */
  busy?: boolean;
  onChoose(value: string): void;
}

/**
 * A select whose choice runs an action. In a closed list, browsers fire `change` for every option that an arrow or a
 * letter key passes. So a choice made by key is held until Enter or Apply, and dropped on Escape or blur.
 */
export function ActionSelect({ value, busy = false, onChoose, className, ...props }: ActionSelectProps) {
  const t = useTranslations('common');
  const [held, setHeld] = useState<string | null>(null);
  const isKeyDown = useRef(false);
  const select = useRef<HTMLSelectElement>(null);

  function choose(chosen: string) {
    if (busy) return;
    setHeld(null);
    select.current?.focus();
    if (chosen !== value) onChoose(chosen);
  }

  function onKey(event: KeyboardEvent) {
    if (held !== null && event.key === 'Enter') {
      event.preventDefault();
      return choose(held);
    }
    if (event.key === 'Escape') return setHeld(null);
    // Reset by a timer, because no keyup comes if the key opened the list.
    isKeyDown.current = true;
    setTimeout(() => {
      isKeyDown.current = false;
    });
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the focus leave its two controls
    <span
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) setHeld(null);
      }}
      className={clsx('flex min-w-0 items-center gap-1.5', className)}
    >
      <Select
        {...props}
        ref={select}
        value={held ?? value}
        aria-busy={busy}
        onKeyDown={onKey}
        onKeyPress={onKey}
        onChange={({ target }) => (isKeyDown.current ? setHeld(target.value) : choose(target.value))}
        className="flex-auto"
      />
      {held !== null && held !== value && (
        // Safari does not focus a clicked button, so the choice would be forgotten before the click.
        <Button onMouseDown={(event) => event.preventDefault()} onClick={() => choose(held)}>
          {t('apply')}
        </Button>
      )}
    </span>
  );
}
