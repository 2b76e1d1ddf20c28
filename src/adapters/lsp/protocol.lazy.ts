// Microsoft's protocol library, in a bundle of its own that is loaded only when a server starts.
export { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver-protocol/node';
