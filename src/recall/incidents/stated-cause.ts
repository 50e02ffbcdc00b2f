import { ifAny } from '../../common/collections.ts';
import { readDiagnosis } from '../../reading/statements/statements.ts';
import type { Incident } from './incidents.ts';

/** The cause and the dead ends that a commit message or an entry states. */
export function readStatedCause(text: string): Pick<Incident, 'cause' | 'ruled_out'> {
  const { cause, ruledOut } = readDiagnosis(text);
  return { cause, ruled_out: ifAny(ruledOut) };
}
