import { Flag, Plus, TriangleAlert } from 'lucide-react';
import { useRef } from 'react';
import { flushSync } from 'react-dom';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { type PickRule, pickRules } from '@/domain/race';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../../kit/button';
import { Field, Input } from '../../kit/field';
import { useFieldProblem } from '../../kit/form-problems';
import { reveal } from '../../kit/reveal';
import { Select } from '../../kit/select';
import { useProblemText } from '../../kit/use-error-text';
import { type EntrantChoice, EntrantRow } from './entrant-row';
import type { RaceDraft, RivalDraft } from './race-draft';

interface RaceFieldsProps {
  draft: RaceDraft;
  /** The task's own agent and settings, which are the first entrant. */
  first: EntrantChoice;
  hasChecks: boolean;
  onChange(changed: Partial<RaceDraft>): void;
  onChangeFirst(changed: EntrantChoice): void;
}

/** One button, until it is pressed: then the entrants of a race, how its winner is picked, and its budget. */
export function RaceFields({ draft, first, hasChecks, onChange, onChangeFirst }: RaceFieldsProps) {
  const t = useTranslations('race');
  const agents = useRuntime(({ project }) => project.agents);
  const frame = useRef<HTMLDivElement>(null);
  const { rivals, pick } = draft;
  const count = rivals.length + 1;

  /** The button that was pressed may be gone afterwards, so the focus goes to the control that `selector` finds last. */
  function setRivals(changed: RivalDraft[], selector: string) {
    flushSync(() => onChange({ rivals: changed }));
    [...(frame.current?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1)?.focus();
  }

  /** An agent that has not been entered yet, if one is ready, and otherwise the task's own again. */
  function add() {
    const entered = [first, ...rivals].map(({ agentId }) => agentId);
    const unentered = agents.find(
      ({ id, kind, state }) => kind !== 'demo' && state === 'ready' && !entered.includes(id),
    );
    const key = Math.max(0, ...rivals.map((rival) => rival.key)) + 1;
    setRivals([...rivals, { key, agentId: unentered?.id ?? first.agentId, settings: {} }], '[data-agent]');
  }

  if (rivals.length === 0) {
    return (
      <div ref={frame} className="-my-2 flex">
        <Button data-add variant="ghost" icon={Flag} onClick={add} className="-ml-2 px-2!">
          {t('form.open')}
        </Button>
      </div>
    );
  }
  return (
    <div ref={frame}>
      <fieldset aria-label={t('title')} className="flex min-w-0 flex-col gap-3 rounded-xl border bg-canvas p-3">
        <div>
          <p className="flex items-center gap-2 font-medium">
            <Flag className="text-accent" /> {t('form.title', { count })}
          </p>
          <p className="text-muted text-xs">{t(pick === 'ladder' ? 'form.ladderCost' : 'form.cost', { count })}</p>
        </div>
        <ol className="flex flex-col gap-2">
          <EntrantRow position={0} choice={first} onChange={onChangeFirst} />
          {rivals.map((rival, index) => (
            <EntrantRow
              key={rival.key}
              position={index + 1}
              choice={rival}
              onChange={(choice) => onChange({ rivals: rivals.with(index, { ...rival, ...choice }) })}
              onRemove={() => setRivals(rivals.toSpliced(index, 1), '[data-add]')}
            />
          ))}
        </ol>
        {count < limits.entrants && (
          <Button data-add variant="ghost" icon={Plus} onClick={add} className="-my-1.5 -ml-1.5 self-start px-2!">
            {t('form.add')}
          </Button>
        )}
        <RaceProblem />
        <Field label={t('pickRule')} path="race.pick" hint={t(`pick.${pick}.hint`)}>
          <Select value={pick} onChange={({ target }) => onChange({ pick: target.value as PickRule })}>
            {pickRules.map((rule) => (
              <option key={rule} value={rule}>
                {t(`pick.${rule}.name`)}
              </option>
            ))}
          </Select>
        </Field>
        <BudgetFields draft={draft} onChange={onChange} />
        {!hasChecks && (
          <p className="flex gap-2 text-warn text-xs">
            <TriangleAlert className="mt-px size-3.5" /> {t('form.noChecks')}
          </p>
        )}
      </fieldset>
    </div>
  );
}

/** What the server has against the race as a whole. */
function RaceProblem() {
  const problemText = useProblemText();
  const problem = useFieldProblem('race');
  return (
    problem && (
      <p ref={reveal} role="alert" className="wrap-anywhere text-bad">
        {problemText(problem, 'besideField')}
      </p>
    )
  );
}

function BudgetFields({ draft, onChange }: Pick<RaceFieldsProps, 'draft' | 'onChange'>) {
  const t = useTranslations('race');
  return (
    <div>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('form.dollars')} path="race.budget.costUsd">
          <Input
            type="number"
            inputMode="decimal"
            min={0.01}
            step="any"
            placeholder={t('form.noLimit')}
            value={draft.budgetDollars}
            onChange={({ target }) => onChange({ budgetDollars: target.value })}
          />
        </Field>
        <Field label={t('form.minutes')} path="race.budget.wallClockSeconds">
          <Input
            type="number"
            inputMode="numeric"
            min={1}
            max={limits.longestAttemptSeconds / 60}
            placeholder={t('form.noLimit')}
            value={draft.budgetMinutes}
            onChange={({ target }) => onChange({ budgetMinutes: target.value })}
          />
        </Field>
      </div>
      <p className="mt-1.5 text-muted text-xs">
        {t('form.budgetHint')} {t('overshoot')}
      </p>
    </div>
  );
}
