import { unique } from '../../src/common/collections.ts';
import { printTable } from '../support/timing.ts';

/** Yes-or-no outcomes, by measure and by project. */
export class Outcomes {
  readonly #all: { row: string; project: string; holds: boolean }[] = [];

  note(row: string, project: string, holds: boolean): void {
    this.#all.push({ row, project, holds });
  }

  print(title: string): void {
    const projects = unique(this.#all.map(({ project }) => project));
    const rows = unique(this.#all.map(({ row }) => row))
      .sort()
      .map((row) => {
        const inRow = this.#all.filter((outcome) => outcome.row === row);
        const share = (some: typeof inRow): string =>
          some.length === 0 ? '-' : `${((100 * some.filter(({ holds }) => holds).length) / some.length).toFixed(1)}%`;
        const byProject = projects.map((name) => share(inRow.filter(({ project }) => project === name)));
        return [row, String(inRow.length), share(inRow), ...byProject];
      });
    printTable(`${title}, each project left out of its own fit`, ['Measure', 'Cases', 'All', ...projects], rows);
  }
}
