'use client';

export { CrashScreen as default } from '@/ui/shell/crash-screen';
