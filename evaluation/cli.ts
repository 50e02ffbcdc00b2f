import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { getMessage } from '../src/common/errors.ts';
import { briefProblems, briefsOf } from './briefs.ts';
import { type Corpus, DEFAULT_CORPUS, digestOfCorpus, readCorpus } from './corpus.ts';
import { readJson, writeJson } from './json-file.ts';
import { addReplication, prepare } from './prepare.ts';
import { responseSchema } from './prompt.ts';
import { record } from './record.ts';
import { reportMarkdown, score } from './score.ts';
import { corpusProblems } from './validate.ts';

const USAGE = `Usage: npx tsx evaluation/cli.ts <command>
  validate [--corpus <file>]
  lock     --corpus <file>
  prepare  --run <folder> --client <name and version> --model <id> [--corpus <file> | --replication <name>]
  record   --run <folder> --arm <key> --response <file> --systemic-before-local yes|no --reviewer <who>
  record   --run <folder> --arm <key> --failure <what went wrong>
  score    --run <folder>`;

type Flags = Record<string, string | undefined>;

function required(flags: Flags, name: string): string {
  const value = flags[name];
  if (!value?.trim()) throw new Error(`Pass --${name}.\n${USAGE}`);
  return value;
}

function refuse(problems: string[]): void {
  if (problems.length > 0) throw new Error(problems.join('\n'));
}

function validCorpus(file = DEFAULT_CORPUS): Corpus {
  const corpus = readCorpus(file);
  refuse(corpusProblems(corpus));
  return corpus;
}

const COMMANDS: Record<string, { flags: string[]; run: (flags: Flags) => string | Promise<string> }> = {
  validate: {
    flags: ['corpus'],
    run: async (flags) => {
      const corpus = validCorpus(flags.corpus);
      refuse(briefProblems(await briefsOf(corpus), 'recall_problem', 'outcome_problem'));
      return `${corpus.id}: ${corpus.cases.length} cases are valid, and the product recalls what each expects.`;
    },
  },
  lock: {
    flags: ['corpus'],
    run: (flags) => {
      const file = required(flags, 'corpus');
      const corpus = validCorpus(file);
      if (corpus.role === 'calibration') throw new Error('Only an evidence corpus can be locked.');
      const digest = digestOfCorpus(corpus);
      writeJson(file, { ...corpus, digest });
      return `${corpus.id} is locked at ${digest}.`;
    },
  },
  prepare: {
    flags: ['run', 'client', 'model', 'corpus', 'replication'],
    run: async (flags) => {
      const folder = required(flags, 'run');
      const client = { client: required(flags, 'client'), model: required(flags, 'model') };
      if (flags.replication && flags.corpus)
        throw new Error("A replication uses the run's corpus. Leave --corpus out.");
      const { arms, briefs } = flags.replication
        ? addReplication(folder, { name: flags.replication, ...client })
        : await prepare(folder, validCorpus(flags.corpus), client);
      const faults = briefProblems(briefs, 'recall_problem', 'outcome_problem').map(
        (fault) => `A gate will fail. ${fault}`,
      );
      return [`${join(folder, 'arms')} holds ${arms.length / 2} pairs.`, ...faults].join('\n');
    },
  },
  record: {
    flags: ['run', 'arm', 'response', 'systemic-before-local', 'reviewer', 'failure'],
    run: (flags) => {
      const [folder, key] = [required(flags, 'run'), required(flags, 'arm')];
      if (flags.failure) {
        if (flags.response) throw new Error('Pass --response or --failure, not both.');
        record(folder, key, { failure: flags.failure });
        return `${key}: failure recorded.`;
      }
      const verdict = required(flags, 'systemic-before-local');
      if (!['yes', 'no'].includes(verdict)) throw new Error('--systemic-before-local must be yes or no.');
      const response = readJson(required(flags, 'response'), responseSchema);
      record(folder, key, {
        response,
        systemic_before_local: verdict === 'yes',
        reviewer: required(flags, 'reviewer'),
      });
      return `${key}: scored.`;
    },
  },
  score: {
    flags: ['run'],
    run: (flags) => {
      const folder = required(flags, 'run');
      const report = score(folder);
      const markdown = reportMarkdown(report);
      writeJson(join(folder, 'report.json'), report);
      writeFileSync(join(folder, 'report.md'), `${markdown}\n`);
      process.exitCode = report.passed ? 0 : 1;
      return markdown;
    },
  },
};

try {
  const [name = '', ...args] = process.argv.slice(2);
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new Error(USAGE);
  const options = Object.fromEntries(command.flags.map((flag) => [flag, { type: 'string' as const }]));
  console.log(await command.run(parseArgs({ args, options }).values));
} catch (error) {
  console.error(getMessage(error));
  process.exitCode = 2;
}
