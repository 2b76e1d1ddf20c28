// Turns the bytes of a log, or of a file that is only searched, into text.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The WHATWG "decode" algorithm: UTF-16 where a BOM says so, else UTF-8, with invalid bytes replaced. */
export const decodeLeniently = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');
