import clsx from 'clsx';
import { DropdownMenu } from 'radix-ui';
import type { MenuProps } from './menu';

export default function MenuView({ trigger, groups }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          tabIndex={0}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 max-h-(--radix-dropdown-menu-content-available-height) min-w-48 max-w-[min(22rem,100vw-1rem)] animate-appear divide-y overflow-y-auto rounded-lg border border-edge bg-raised shadow-float outline-none"
        >
          {groups.map(({ label, items }) => (
            <DropdownMenu.Group key={label ?? items[0]?.label} className="p-1">
              {label && (
                <DropdownMenu.Label className="px-2 pt-1.5 pb-1 text-muted text-xs">{label}</DropdownMenu.Label>
              )}
              {items.map(({ label: text, icon: Icon, danger, ...item }, index) => (
                <DropdownMenu.Item
                  // biome-ignore lint/suspicious/noArrayIndexKey: labels can repeat, and an open menu is never reordered
                  key={index}
                  {...item}
                  className={clsx(
                    'target flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-disabled:cursor-default data-highlighted:bg-accent-wash data-disabled:opacity-50',
                    danger && 'text-bad',
                  )}
                >
                  <Icon className={clsx(!danger && 'text-muted')} />
                  <span className="truncate">{text}</span>
                </DropdownMenu.Item>
              ))}
            </DropdownMenu.Group>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
