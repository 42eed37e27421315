import { useEffect, useState } from 'react';
import type { Task } from '@/domain/task';
import type { TerminalTab } from '@/domain/workspace';
import { addFeed } from '@/store/connection';
import { createTabStore } from '@/store/tab-store';
import { Loading } from '../kit/feedback';
import { useRepositoryPicker } from '../workspace/repository-picker';
import { WorkspaceGate } from '../workspace/workspace-gate';
import { Shell } from './shell';
import { TabBar } from './tab-bar';

/** The id of the terminal on screen, by task and repository. */
const useChosenIds = createTabStore<string>('taskproof.terminals');

export default function TerminalPanel({ task }: { task: Task }) {
  const { repositoryId, picker } = useRepositoryPicker(task);
  return (
    <WorkspaceGate task={task}>
      {(isReady) => (
        <>
          {picker && <div className="flex min-h-11 shrink-0 items-center border-b px-2">{picker}</div>}
          <Terminals key={repositoryId} taskId={task.id} repositoryId={repositoryId} isReady={isReady} />
        </>
      )}
    </WorkspaceGate>
  );
}

interface TerminalsProps {
  taskId: string;
  repositoryId: string;
  isReady: boolean;
}

function Terminals({ taskId, repositoryId, isReady }: TerminalsProps) {
  const [tabs, setTabs] = useState<TerminalTab[]>([]);
  useEffect(() => {
    if (!isReady) return;
    return addFeed((socket, { onError }) =>
      socket.terminal.followTabs.subscribe(
        { taskId, repositoryId },
        { onError, onData: ({ data }) => setTabs(data.terminals) },
      ),
    );
  }, [taskId, repositoryId, isReady]);

  const choiceKey = `${taskId} ${repositoryId}`;
  const chosenId = useChosenIds((ids) => ids[choiceKey]);
  const current = tabs.find(({ id }) => id === chosenId) ?? tabs[0];
  // Only a choice made here moves the focus: when a teammate closes a terminal, keys must not land in another.
  const [focusedId, setFocusedId] = useState<string | null>(null);
  function choose(id: string) {
    useChosenIds.setState({ [choiceKey]: id });
    setFocusedId(id);
  }

  if (!current) return <Loading />;
  const address = { taskId, repositoryId };
  return (
    <>
      <TabBar address={address} tabs={tabs} current={current} isReady={isReady} onChoose={choose} />
      <Shell
        key={current.id}
        {...address}
        terminalId={current.id}
        isReady={isReady}
        takesFocus={current.id === focusedId}
      />
    </>
  );
}
