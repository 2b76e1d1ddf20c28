import type { ModelReport } from '../../core/model/report';
import type { Post } from '../../effects/post';

/** A server, or the embedded engine. */
export interface Backend extends Post {
  /** What a request would go to, found without making one. */
  inspect(): Promise<ModelReport>;
}
