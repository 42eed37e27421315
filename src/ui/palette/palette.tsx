import { Command as Cmdk } from 'cmdk';
import { CalendarPlus, Check, Flag, Search, TextSearch, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useIsTouch } from '../kit/use-media';
import { useDemoRace } from '../race/use-demo-race';
import { searchPath } from '../search/search-link';
import { useHasRole } from '../shell/me';
import { useGo } from '../shell/use-go';
import { useMoveMenu } from '../task/step-bar';
import { TaskStatusIcon } from '../task/task-status';
import { type Command, useKeyedCommands, useOpenTask } from './commands';
import { KeySequence } from './key-sequence';
import { closeOverlay, LONGEST_SEARCH, usePaletteInput } from './overlay';
import { OverlayFrame } from './overlay-frame';
import { usePreferences, useSettingsAndProjects } from './settings-commands';
import { hasEveryWord, useFoundTasks } from './use-found-tasks';

export default function Palette() {
  const task = useOpenTask();
  const mayMove = useHasRole('member');
  return <OverlayFrame>{task && mayMove ? <WithMoves task={task} /> : <Choices moves={[]} />}</OverlayFrame>;
}

function WithMoves({ task }: { task: Task }) {
  const t = useTranslations('task');
  const moves = useMoveMenu(task).items.flatMap(({ label, icon, disabled, onSelect }, index) =>
    disabled ? [] : { id: `move ${index}`, label: t('moveToStep', { step: label }), icon, run: onSelect },
  );
  return <Choices moves={moves} />;
}

function Choices({ moves }: { moves: Command[] }) {
  const t = useTranslations();
  const go = useGo();
  const { text, wasEntered } = usePaletteInput();
  const typed = text.trim();
  const openTask = useOpenTask();
  const { general, goTo, onTask } = useKeyedCommands();
  const preferences = usePreferences();
  const settingsAndProjects = useSettingsAndProjects();
  const found = useFoundTasks(typed);
  const schedule = useHasRole('member')
    ? [{ id: 'schedule', label: t('palette.schedule'), icon: CalendarPlus, run: () => go('/runs/new') }]
    : [];
  const demoRace = useDemoRace();
  const demos = useHasRole('owner')
    ? [{ id: 'demo race', label: t('palette.demoRace'), icon: Flag, run: () => demoRace.run() }]
    : [];

  const rows = (commands: Command[]) =>
    commands
      .filter(({ label }) => hasEveryWord(label, typed))
      .map((command) => <CommandRow key={command.id} command={command} />);
  const taskRows = found.tasks
    .filter(({ id }) => typed !== '' || id !== openTask?.id)
    .map((task) => (
      <Row key={task.id} id={task.id} onChoose={() => go(`/tasks/${task.id}`)}>
        <TaskStatusIcon task={task} />
        <span className="flex-1 truncate">{task.title}</span>
        <span className="max-w-28 truncate text-muted text-xs">{task.archived ? t('status.archived') : task.step}</span>
      </Row>
    ));
  const tasks = { heading: t('palette.tasks'), rows: taskRows };
  const commands = [
    { heading: t('palette.goTo'), rows: rows([...goTo, ...schedule, ...settingsAndProjects]) },
    { heading: t('palette.general'), rows: rows([...general, ...preferences, ...demos]) },
  ];
  const searchRow = (
    <Row key="messages" id="messages" onChoose={() => go(searchPath(typed))}>
      <TextSearch className="text-muted" />
      <span className="flex-1 truncate">{t('search.inChats', { query: typed })}</span>
    </Row>
  );
  const groups = [
    // Panels come before moves, so that a hasty Enter changes nothing.
    { heading: t('palette.thisTask'), rows: rows(openTask ? [...onTask, ...moves] : []) },
    ...(typed ? [...commands, tasks] : [tasks, ...commands]),
    // Last, and only once the tasks are in, so that it does not move as a person taps it.
    { heading: t('palette.messages'), rows: typed && !found.isSearching ? [searchRow] : [] },
  ].filter((group) => group.rows.length > 0);

  // If Enter was pressed while the palette was still loading, choose the first row as soon as there is one.
  const list = useRef<HTMLDivElement>(null);
  const isAnswered = groups.length > 0;
  useEffect(() => {
    if (!wasEntered || !isAnswered) return;
    usePaletteInput.setState({ wasEntered: false });
    list.current?.querySelector<HTMLElement>('[role=option]')?.click();
  }, [wasEntered, isAnswered]);

  return (
    <Cmdk label={t('commands.title')} shouldFilter={false} vimBindings={false} loop className="flex min-h-0 flex-col">
      <Dialog.Title className="sr-only">{t('commands.title')}</Dialog.Title>
      <div className="flex shrink-0 items-center gap-2.5 border-b pr-1.5 pl-4">
        <Search className="text-muted" />
        <Cmdk.Input
          // Left to the dialog, it would be focused with its text selected, and the next key would replace that.
          autoFocus
          onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
          value={text}
          onValueChange={(next) => usePaletteInput.setState({ text: next, wasEntered: false })}
          maxLength={LONGEST_SEARCH}
          placeholder={t('palette.placeholder')}
          className="h-12 min-w-0 flex-1 pointer-coarse:text-base outline-none"
        />
        <IconButton
          icon={X}
          label={t('common.close')}
          onClick={closeOverlay}
          // Enter on this button must not reach the list, which would take it as choosing a row.
          onKeyDown={(event) => {
            if (event.key === 'Enter') event.stopPropagation();
          }}
        />
      </div>
      <Cmdk.List ref={list} label={t('composer.suggestions')} className="scroll-py-8 overflow-y-auto md:max-h-[26rem]">
        {groups.map(({ heading, rows }) => (
          <Cmdk.Group
            key={heading}
            heading={<span className="block px-2.5 pt-1.5 pb-1 text-muted text-xs">{heading}</span>}
            className="p-1.5"
          >
            {rows}
          </Cmdk.Group>
        ))}
      </Cmdk.List>
      {found.error ? (
        <div className="p-1.5">
          <ErrorNote error={found.error} />
        </div>
      ) : (
        groups.length === 0 && (
          <p role="status" className="p-6 text-center text-muted">
            {t('palette.searching')}
          </p>
        )
      )}
    </Cmdk>
  );
}

function CommandRow({ command: { id, label, icon: Icon, keys, isCurrent, run } }: { command: Command }) {
  const isTouch = useIsTouch();
  return (
    <Row id={id} onChoose={run}>
      <Icon className="text-muted" />
      <span className="flex-1 truncate">{label}</span>
      {isCurrent && <Check className="text-accent" />}
      {keys && !isTouch && <KeySequence keys={keys} />}
    </Row>
  );
}

function Row({ id, onChoose, children }: { id: string; onChoose(): void; children: ReactNode }) {
  return (
    <Cmdk.Item
      value={id}
      onSelect={() => {
        closeOverlay();
        onChoose();
      }}
      className="target flex min-h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-accent-wash"
    >
      {children}
    </Cmdk.Item>
  );
}
