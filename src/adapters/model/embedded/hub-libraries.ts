// The build makes this a bundle of its own, so that only a download pays for reading these libraries.
export { GGUFValueType, serializeGgufMetadata } from '@huggingface/gguf';
export { listFiles } from '@huggingface/hub';
