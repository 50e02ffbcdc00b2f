import type { VNode } from 'preact';
import { plural } from '../../common/text.ts';
import type { ServerState } from '../model.ts';
import { Paged } from './lists.tsx';

export function Problems({ notices }: { notices: string[] }): VNode | null {
  if (notices.length === 0) return null;
  return (
    <details class="notices">
      <summary>{plural(notices.length, 'problem')} in the board's files. The rest is shown.</summary>
      <Paged items={notices} row={(notice) => notice} />
      <p>
        <code>engineering-board doctor</code> checks them all.
      </p>
    </details>
  );
}

export function Disconnection(): VNode {
  return (
    <p class="notices" role="alert">
      The server does not answer, so this may be out of date. The page catches up once{' '}
      <code>engineering-board view --serve</code> runs again.
    </p>
  );
}

export function BoardGone({ gone }: Pick<ServerState, 'gone'>): VNode {
  return (
    <section class="first-steps" role="alert">
      <h2>The board is gone</h2>
      <p>{gone} This page returns to where you were when the board does.</p>
    </section>
  );
}
