// Bytes, text and Base64.

const CHUNK = 0x8000; // Any more would be too many arguments for one call.

export function base64(bytes) {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK) {
    binary += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  }
  return btoa(binary);
}

export function bytesOf(encoded) {
  const binary = atob(encoded);
  return new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
}

/** The bytes of a Blob, a string or a buffer. */
export const contentOf = async (thing) => new Uint8Array(await new Blob([thing]).arrayBuffer());
