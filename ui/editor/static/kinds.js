// For each kind: how its draft is drawn, resized and changed. Drafts are never changed in place.
// A change gives `{ draft, remark }`, where the remark tells of whatever else it had to change. One that is refused throws.

import { convoy } from "./convoy.js";
import { parking } from "./parking.js";
import { rescue } from "./rescue.js";

export const KINDS = { rescue, convoy, parking };
