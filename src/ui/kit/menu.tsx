import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, cloneElement, type ReactElement, Suspense, useState } from 'react';
import { FailedPopup, onDemand } from './on-demand';

const View = onDemand<MenuProps & { onGiveUp(): void }>(
  () => import('./menu-view'),
  ({ trigger, onGiveUp }, retry) => (
    <>
      {cloneElement(trigger, { onClick: retry })}
      <FailedPopup retry={retry} onClose={onGiveUp} />
    </>
  ),
);

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): void;
}

export interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>;
  groups: { label?: string; items: MenuItem[] }[];
}

/** Renders only its trigger until it is first opened: a board has hundreds of menus, and most are never opened. */
export function Menu(props: MenuProps) {
  const [wasOpened, setWasOpened] = useState(false);
  const trigger = cloneElement(props.trigger, { 'aria-haspopup': 'menu', onClick: () => setWasOpened(true) });
  return (
    <Suspense fallback={trigger}>
      {wasOpened ? <View {...props} onGiveUp={() => setWasOpened(false)} /> : trigger}
    </Suspense>
  );
}
