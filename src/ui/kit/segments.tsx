interface SegmentsProps<Value> {
  label: string;
  options: { value: Value; label: string; count?: number }[];
  value: Value;
  onChange(value: Value): void;
}

/** A choice among a few views, all in sight. */
export function Segments<Value extends string>({ label, options, value, onChange }: SegmentsProps<Value>) {
  return (
    <fieldset aria-label={label} className="flex shrink-0 rounded-lg bg-wash p-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="target min-h-7 rounded-md px-2 md:px-3 font-medium text-muted aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-card aria-pressed:ring aria-pressed:ring-edge"
        >
          {option.label}
          {option.count ? <span className="font-normal text-muted tabular-nums"> {option.count}</span> : null}
        </button>
      ))}
    </fieldset>
  );
}
