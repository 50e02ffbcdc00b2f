import type { VNode } from 'preact';
import { plural } from '../../common/text.ts';
import { usePage } from './context.ts';

export function FirstSteps(): VNode {
  const { catalog, href } = usePage();
  const { fixCount } = catalog.history;
  return (
    <section class="first-steps">
      <h2>This board has no entries yet</h2>
      <p>Entries are the bugs and features that you keep in the repository. They come in these ways:</p>
      <ol>
        <li>
          Work with your agent as usual, then run <code>/board-promote</code> to keep what it noticed and fixed.
        </li>
        <li>
          Bring in another tracker with <code>engineering-board import</code>.
        </li>
        {fixCount > 0 && (
          <li>
            Adopt recurring trouble from the{' '}
            <a href={href({ view: 'history' })}>{plural(fixCount, 'fix', 'fixes')} in git history</a>.
          </li>
        )}
      </ol>
      <p>
        To see how memory fills by itself, run <code>engineering-board demo</code>.
      </p>
    </section>
  );
}
