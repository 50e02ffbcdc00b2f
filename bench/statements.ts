import { join } from 'node:path';
import { readStatements } from '../src/reading/statements/statements.ts';
import { readRows, readSessionSets } from './real/sessions.ts';

/* How well causes and left defects are read from real answers that have no labels. Usage: statements.ts <data folder> */

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('usage: statements.ts <data folder>');

const answers = readSessionSets(join(folder, 'sessions')).flatMap(({ name, events }) => {
  const labels = readRows(join(folder, 'labels', `${name}.jsonl`)).filter(({ type }) => type === 'answer');
  const byTime = new Map(labels.map((label) => [label.time, label]));
  return events
    .filter(({ type, time }) => type === 'answer' && byTime.has(time))
    .map(({ text, time }) => {
      const { cause, leftUnfixed, awaitsFix } = readStatements(text);
      const found = { cause: Boolean(cause), unfixed: leftUnfixed.length > 0 || Boolean(cause && awaitsFix) };
      return { name, label: byTime.get(time), found };
    });
});

for (const name of [...new Set(answers.map((answer) => answer.name)), 'all']) {
  const own = answers.filter((answer) => name === 'all' || answer.name === name);
  const figures = ['cause', 'unfixed'].map((kind) => {
    const kept = own.filter(({ found }) => found[kind]);
    const right = kept.filter(({ label }) => label[kind]).length;
    return `${kind}: ${right} right of ${kept.length} kept, ${own.filter(({ label }) => label[kind]).length} stated`;
  });
  console.log(`${name} (${own.length} answers)  ${figures.join('; ')}`);
}
