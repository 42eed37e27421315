import { useRuntime } from '@/store/runtime-store';

/** A plan outlives a removed agent, which then goes by its id. */
export function useAgentName() {
  const agents = useRuntime((state) => state.project.agents);
  return (id: string) => agents.find((agent) => agent.id === id)?.name ?? id;
}
