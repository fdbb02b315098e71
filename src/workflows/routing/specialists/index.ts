import type { Specialists } from "../options.js";
import { refund } from "./refund.js";
import { technical } from "./technical.js";

export const defaultSpecialists: Specialists = Object.freeze({ technical, refund });
