export function urlPath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
