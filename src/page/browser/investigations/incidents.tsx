import type { VNode } from 'preact';
import { plural } from '../../../common/text.ts';
import type { PageRecord } from '../../model.ts';
import { type Happening, Timeline } from '../timeline.tsx';

const fixDay = ({ isFixed, closedOn }: PageRecord): string | undefined => isFixed && closedOn;

/** The incidents that were found after another was fixed, or that name an entry that they repeat. */
export function returnsAmong(incidents: PageRecord[]): Set<PageRecord> {
  const [firstFix] = incidents.flatMap((incident) => fixDay(incident) ?? []).sort();
  return new Set(
    incidents.filter(({ isRecurrence, discovered = '' }) => isRecurrence || (firstFix && discovered > firstFix)),
  );
}

export function IncidentTimeline({ incidents }: { incidents: PageRecord[] }): VNode {
  const returns = returnsAmong(incidents);
  const findings = incidents.flatMap((incident): Happening[] => {
    const { id, title, discovered: date } = incident;
    const look = returns.has(incident) ? 'returned' : 'found';
    return date ? [{ date, look, title: `${id} found ${date}: ${title}` }] : [];
  });
  const fixes = incidents.flatMap((incident): Happening[] => {
    const date = fixDay(incident);
    return date ? [{ date, look: 'fixed', title: `${incident.id} fixed ${date}` }] : [];
  });
  const fixed = incidents.filter(({ isFixed }) => isFixed).length;
  return (
    <Timeline happenings={[...findings, ...fixes]}>
      <span class="found">{plural(incidents.length, 'incident')}</span>
      {fixed > 0 && (
        <span class="fixed">
          {fixed} fixed{fixed > fixes.length && ` (${fixed - fixes.length} undated)`}
        </span>
      )}
      {returns.size > 0 && <span class="returned">{returns.size} came after a fix</span>}
    </Timeline>
  );
}
