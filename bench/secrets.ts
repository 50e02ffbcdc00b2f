/* Measures masking on real sessions that hold no secret. With --show, prints what it would mask. */

import { share } from '../src/common/text.ts';
import { findSecrets } from '../src/records/secrets/mask.ts';
import { readSessionSets } from './real/sessions.ts';

const [folder, show] = process.argv.slice(2);
const texts = readSessionSets(folder).flatMap(({ events }) =>
  events.flatMap(({ type, text }) => (type === 'prompt' || type === 'answer' ? [text] : [])),
);
const changed = texts.filter((text) => {
  const secrets = findSecrets(text);
  for (const [start, end] of show ? secrets : [])
    console.log(JSON.stringify(`${text.slice(Math.max(0, start - 60), start)}«${text.slice(start, end)}»`));
  return secrets.length > 0;
});
console.log(`Prompts and answers that masking changes: ${share(changed.length, texts.length)}`);
