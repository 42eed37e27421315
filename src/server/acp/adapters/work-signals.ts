import type { ClientApp } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Adapter } from './standard';

/** Hands the agent's own notifications to its adapter. One that only repeats itself, as a heartbeat does, is no change. */
export function listenForWork(client: ClientApp, adapter: Adapter, onChange: () => void) {
  for (const [method, read] of Object.entries(adapter.notifications)) {
    client.onNotification(method, z.unknown(), ({ params }) => {
      const { hasBackgroundWork, isWorkingByItself } = adapter;
      read(params);
      if (adapter.hasBackgroundWork !== hasBackgroundWork || adapter.isWorkingByItself !== isWorkingByItself)
        onChange();
    });
  }
  return client;
}
