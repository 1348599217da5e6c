/** As the header's word holds it, so that versions compare as numbers. */
export enum Version {
  V1_0 = 0x10000,
  V1_1 = 0x10100,
  V1_2 = 0x10200,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
  /** Later than every version: what no version has in its core is there from `Never`. */
  Never = 0xffff00,
}

/** Such as `1.5`. */
export function versionText(version: Version): string {
  return `${version >>> 16}.${(version >>> 8) & 0xff}`;
}

/** The version that text such as `1.5` names, if there is one. */
export function parseVersion(text: string): Version | undefined {
  return /^1\.[0-6]$/.test(text) ? Version.V1_0 + (Number(text[2]) << 8) : undefined;
}
