import type { Platform } from '../../platform/ports.js';
import { scheduleRecord, type Schedule } from './record.js';

/** Makes the trigger agree with the record, and takes a finished schedule out of the sweep's sight. */
export async function armTrigger(platform: Platform, scheduleId: string): Promise<void> {
  const record = scheduleRecord(platform, scheduleId);
  const wantOf = (schedule: Schedule | null) => schedule?.dueAt ?? null;
  const isActive = (schedule: Schedule | null) => Boolean(schedule?.dueAt ?? schedule?.firing);
  // Whoever sets the trigger last then finds out whether the record has moved on.
  for (let seen = await record.read(); ;) {
    const [armedFor, active] = [wantOf(seen), isActive(seen)];
    if (armedFor === null) await platform.triggers?.clear(scheduleId);
    else await platform.triggers?.set(scheduleId, armedFor);
    const isAsSeen = (now: Schedule | null) => wantOf(now) === armedFor && isActive(now) === active;
    seen = await record.update((now) => (now && isAsSeen(now) ? { ...now, armedFor } : now), {
      active,
    });
    if (isAsSeen(seen)) return;
  }
}
