/** From the build, as JSON: the files of `include/` by their path in it, since a page has no folder to read them from. */
declare const PACKED_HEADERS: string;

export const HEADERS: Readonly<Record<string, string>> = JSON.parse(PACKED_HEADERS);
