/** One part of the installation, as `doctor` shows it. */
export interface InstallationCheck {
  name: string;
  found: string;
  /** Present when something is missing or wrong. */
  remedy?: string;
}

export function readVersion(text: string): string | undefined {
  return /\d+\.\d+\.\d+/.exec(text)?.[0];
}

export function isOlderVersion(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
