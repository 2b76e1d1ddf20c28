// Regular expressions that several topics share.

/** A pattern that matches exactly `text`, with or without the `u` flag. */
export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Every word that could be an identifier, of any length. */
export const codeWordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
