import { showPushes } from './notifications';
import { keepOfflineShell } from './offline-shell';

declare const self: ServiceWorkerGlobalScope;

keepOfflineShell(self);
showPushes(self);
