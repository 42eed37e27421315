import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useTranslations } from 'use-intl';
import { IconButton } from '../kit/button';
import { useKeyedCommands } from './commands';
import { KeySequence } from './key-sequence';
import { paletteChord } from './keys';
import { closeOverlay } from './overlay';
import { OverlayFrame } from './overlay-frame';

/** The Changes panel listens for these itself. */
const changeKeys = [
  ['nextFile', 'j'],
  ['previousFile', 'k'],
  ['nextChange', '.'],
  ['previousChange', ','],
  ['viewed', 'v'],
  ['fold', 'x'],
  ['find', 't'],
] as const;

export default function ShortcutSheet() {
  const t = useTranslations();
  const { general, goTo, onTask } = useKeyedCommands();
  const groups = [
    { title: t('palette.goTo'), rows: goTo },
    { title: t('shortcuts.onTask'), rows: onTask },
    {
      title: t('changeKeys.title'),
      rows: changeKeys.map(([name, key]) => ({ label: t(`changeKeys.${name}`), keys: [key] })),
    },
    {
      title: t('shortcuts.inList'),
      rows: [
        { label: t('shortcuts.nextRow'), keys: ['j'] },
        { label: t('shortcuts.previousRow'), keys: ['k'] },
      ],
    },
    { title: t('palette.general'), rows: [{ label: t('commands.title'), keys: [paletteChord()] }, ...general] },
  ];
  return (
    <OverlayFrame>
      <header className="flex items-start gap-2 border-b py-3 pr-3 pl-5">
        <div className="flex-1">
          <Dialog.Title className="font-semibold text-base">{t('commands.shortcuts')}</Dialog.Title>
          <p className="text-muted">{t('shortcuts.hint')}</p>
        </div>
        <IconButton icon={X} label={t('common.close')} onClick={closeOverlay} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus */}
      <div tabIndex={0} className="grid gap-x-10 gap-y-5 overflow-y-auto p-5 -outline-offset-2 sm:grid-cols-2">
        {groups.map(({ title, rows }) => (
          <section key={title}>
            <h3 className="mb-1 font-medium text-muted text-xs">{title}</h3>
            <ul>
              {rows.map(({ label, keys = [] }) => (
                <li key={label} className="flex min-h-7 items-center justify-between gap-3">
                  {label} <KeySequence keys={keys} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </OverlayFrame>
  );
}
