import { X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { type ChosenSettings, showChosen, withChoice } from '@/domain/agent-options';
import { useRuntime } from '@/store/runtime-store';
import { AgentSettings } from '../../chat/agent-settings';
import { IconButton } from '../../kit/button';
import { AgentSelect } from '../../task/agent-field';
import { Letter, letterAt } from '../entrant-letter';

export interface EntrantChoice {
  agentId: string;
  settings: ChosenSettings;
}

interface EntrantRowProps {
  position: number;
  choice: EntrantChoice;
  onChange(choice: EntrantChoice): void;
  /** The first entrant is the task's own agent, and stays. */
  onRemove?(): void;
}

export function EntrantRow({ position, choice: { agentId, settings }, onChange, onRemove }: EntrantRowProps) {
  const t = useTranslations('race.form');
  const agent = useRuntime(({ project }) => project.agents.find(({ id }) => id === agentId));
  const controls = agent?.controls ? showChosen(showChosen(agent.controls, agent), settings) : null;
  const letter = letterAt(position);
  return (
    <li aria-label={t('entrant', { letter })} className="flex items-center gap-2">
      <Letter>{letter}</Letter>
      <AgentSelect
        data-agent
        aria-label={t('entrant', { letter })}
        value={agentId}
        // One agent's models mean nothing to another.
        onChoose={(id) => onChange({ agentId: id, settings: {} })}
        className="min-w-28! flex-1"
      />
      <div className="flex min-w-0 items-center empty:hidden max-md:max-w-[35%]">
        <AgentSettings
          controls={controls}
          onChoose={(setting) => onChange({ agentId, settings: withChoice(settings, setting) })}
        />
      </div>
      {onRemove ? (
        <IconButton icon={X} label={t('remove', { letter })} onClick={onRemove} />
      ) : (
        <span className="pointer-coarse:w-11 w-8 shrink-0" />
      )}
    </li>
  );
}
