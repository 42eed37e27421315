import { useId, useState } from 'react';
import { useTranslations } from 'use-intl';
import { stepColour } from '../kit/step-colour';

const hues = ['slate', 'blue', 'cyan', 'green', 'yellow', 'orange', 'red', 'pink', 'purple'] as const;

export function ColourPicker({ color, onChange }: { color: string; onChange(color: string): void }) {
  const t = useTranslations('editorStep');
  const group = useId();
  const [initial] = useState(color);
  const offered = new Map([
    ['', t('colours.none')],
    ...hues.map((hue) => [`bg-${hue}-500`, t(`colours.${hue}`)] as const),
  ]);
  // A file can name any colour, which stays on offer.
  for (const other of [initial, color]) if (!offered.has(other)) offered.set(other, other);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{t('colour')}</legend>
      <div className="flex flex-wrap pointer-coarse:grid pointer-coarse:grid-cols-5">
        {[...offered].map(([value, name]) => (
          <label key={value} title={name} className="target grid h-8 w-6.5 pointer-coarse:w-auto place-items-center">
            <input
              type="radio"
              name={group}
              aria-label={name}
              checked={value === color}
              onChange={() => onChange(value)}
              style={{ backgroundColor: stepColour(value), borderColor: stepColour(value) }}
              className="pointer-coarse:size-6 size-4 appearance-none rounded-full border border-muted ring-ink ring-offset-2 ring-offset-surface checked:ring-[1.5px] focus-visible:outline-offset-4 enabled:cursor-pointer"
            />
          </label>
        ))}
      </div>
    </fieldset>
  );
}
