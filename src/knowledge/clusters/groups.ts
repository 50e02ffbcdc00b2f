import { indexBy } from '../../common/collections.ts';

export interface Tie<Node> {
  from: Node;
  to: Node;
  /** 1 for a stated link, which always holds. Less for a likeness. */
  strength: number;
}

const LARGEST_GROUP = 20;

/**
 * Joins nodes into small groups, strongest ties first. Two groups join on likeness only when most of their pairs
 * are tied, so that a chain of look-alikes does not become one problem.
 */
export function formGroups<Node>(ties: readonly Tie<Node>[]): Node[][] {
  const tiesByNode = indexBy(ties, ({ from, to }) => [from, to]);
  const groupByNode = new Map<Node, Node[]>();
  const isCohesive = (a: Node[], b: Node[]): boolean => {
    const tied = a
      .flatMap((node) => tiesByNode.get(node) ?? [])
      .filter(({ from, to }) => b.includes(from) || b.includes(to));
    return tied.length * 2 >= a.length * b.length;
  };
  for (const { from, to, strength } of ties.toSorted((a, b) => b.strength - a.strength)) {
    const [a, b] = [groupByNode.get(from) ?? [from], groupByNode.get(to) ?? [to]];
    if (a === b || a.length + b.length > LARGEST_GROUP || (strength < 1 && !isCohesive(a, b))) continue;
    const joined = [...a, ...b];
    for (const node of joined) groupByNode.set(node, joined);
  }
  return [...new Set(groupByNode.values())];
}
