import { type Board, hideSecretNames } from '../store/board.ts';
import { graphDocument } from './graph-document.ts';

const NODES_IN_A_PART = 200;
const [OPENING, CLOSING] = ['\n  "nodes": {', '\n  }'];

const toJson = (value: object): string => JSON.stringify(value, null, 2);

/**
 * The text of GRAPH.yml. JSON is YAML too, and the graph's readers have always parsed it as JSON. It comes in parts,
 * because as one string it would take seven times its size in memory.
 */
export function* writeGraphText(board: Board): Generator<string> {
  const document = hideSecretNames([board], graphDocument(board));
  const frame = toJson({ ...document, nodes: {} });
  const inside = frame.indexOf(OPENING) + OPENING.length;
  yield frame.slice(0, inside);
  const nodes = Object.entries(document.nodes as object);
  for (let at = 0; at < nodes.length; at += NODES_IN_A_PART) {
    const part = toJson({ nodes: Object.fromEntries(nodes.slice(at, at + NODES_IN_A_PART)) });
    const isLast = at + NODES_IN_A_PART >= nodes.length;
    yield part.slice(1 + OPENING.length, part.lastIndexOf(CLOSING)) + (isLast ? '\n  ' : ',');
  }
  yield `${frame.slice(inside)}\n`;
}
