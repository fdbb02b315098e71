import type { Article } from "../article.js";
import { NETWORK_ARTICLES } from "./network.js";

export const ARTICLES: readonly Article[] = [...NETWORK_ARTICLES];
