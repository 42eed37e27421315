'use client';

import { ForgeSettings } from '../forges/forge-settings';
import { McpSettings } from '../runs/mcp/mcp-settings';
import { useHasRole } from '../shell/me';
import { LogSettings } from '../usage/log-settings';
import { CiTokens } from './ci-tokens';

export function ConnectionSettings() {
  const isOwner = useHasRole('owner');
  return (
    <>
      <ForgeSettings />
      <McpSettings />
      <LogSettings />
      {isOwner && <CiTokens />}
    </>
  );
}
