import type { Command } from 'commander';

export function addCapacityCommands(_program: Command) {}
