import { keepOfflineShell } from './offline-shell';

declare const self: ServiceWorkerGlobalScope;

keepOfflineShell(self);
