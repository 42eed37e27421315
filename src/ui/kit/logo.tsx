import { Check } from 'lucide-react';

export function Logo() {
  return (
    <span className="flex items-center gap-2 font-semibold text-[15px] tracking-tight">
      <span className="grid size-6 place-items-center rounded-[7px] bg-accent-fill text-white">
        <Check className="stroke-3" />
      </span>
      Taskproof
    </span>
  );
}
