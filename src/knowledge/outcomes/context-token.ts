import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';

/** What a context call returned, so that an outcome can show that memory came before the fix. It holds no secret. */
export interface ContextReceipt {
  request: string;
  source: string;
  resultIds: string[];
}

export function contextFingerprint(receipt: ContextReceipt): string {
  return `ctx-${fingerprint(receipt)}`;
}

export function contextToken(receipt: ContextReceipt): string {
  return [contextFingerprint(receipt), receipt.request, receipt.source, ...receipt.resultIds].join('.');
}

export function readContextToken(token: string): ContextReceipt {
  const [check, request = '', source = '', ...resultIds] = token.split('.');
  const receipt = { request, source, resultIds };
  if (check !== contextFingerprint(receipt))
    throw new BoardError('context_token is damaged. Pass it as the context call gave it.');
  return receipt;
}
