import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprint, sha256 } from '../src/common/digest.ts';
import { EXECUTABLE, filesUnder } from '../tests/support/scratch.ts';
import { briefsOf } from './briefs.ts';
import type { Corpus } from './corpus.ts';
import { writeJson } from './json-file.ts';
import { promptOf } from './prompt.ts';
import { type Client, promptFile, REFERENCE, type Run, readRun, runFile } from './run.ts';

const REPETITIONS = 3;

function addClient(folder: string, run: Run, client: Client): Run {
  run.clients.push(client);
  for (const one of run.corpus.cases) {
    for (let repetition = 1; repetition <= REPETITIONS; repetition++) {
      for (const condition of ['baseline', 'context'] as const) {
        const key = `${client.name}-${one.id}-r${repetition}-${condition}`;
        const prompt = promptOf(one, condition === 'context' ? run.briefs[one.id]?.text : undefined);
        mkdirSync(dirname(promptFile(folder, key)), { recursive: true });
        writeFileSync(promptFile(folder, key), prompt);
        run.arms.push({ key, client: client.name, case: one.id, condition, prompt_digest: sha256(prompt) });
      }
    }
  }
  writeJson(runFile(folder), run);
  return run;
}

/** A brief that misses its memory is kept as it is: that is a result, and fails a gate. */
export async function prepare(folder: string, corpus: Corpus, client: Omit<Client, 'name'>): Promise<Run> {
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty. Choose a new folder.`);
  const product_digest = fingerprint(
    [readFileSync(EXECUTABLE, 'utf8'), filesUnder(join(dirname(EXECUTABLE), 'dist'))],
    64,
  );
  const run: Run = { corpus, product_digest, briefs: await briefsOf(corpus), clients: [], arms: [] };
  return addClient(folder, run, { name: REFERENCE, ...client });
}

/** Gives another client the briefs that the reference client had. */
export function addReplication(folder: string, client: Client): Run {
  const run = readRun(folder);
  if (!/^[a-z][a-z0-9]*$/.test(client.name)) throw new Error('Name a replication with lower-case letters and digits.');
  if (run.clients.some(({ name }) => name === client.name)) throw new Error(`The run already has ${client.name}.`);
  return addClient(folder, run, client);
}
