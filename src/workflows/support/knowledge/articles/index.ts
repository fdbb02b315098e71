import type { Article } from "../article.js";
import { ACCOUNT_ARTICLES } from "./account.js";
import { APP_ARTICLES } from "./apps.js";
import { BILLING_ARTICLES } from "./billing.js";
import { COMPUTER_ARTICLES } from "./computers.js";
import { EMAIL_ARTICLES } from "./email.js";
import { FILE_ARTICLES } from "./files.js";
import { NETWORK_ARTICLES } from "./network.js";
import { PERIPHERAL_ARTICLES } from "./peripherals.js";
import { PHONE_ARTICLES } from "./phones.js";
import { POWER_ARTICLES } from "./power.js";
import { PRINTER_ARTICLES } from "./printers.js";
import { SCREEN_ARTICLES } from "./screens.js";
import { SERVICE_ARTICLES } from "./service.js";
import { SMART_HOME_ARTICLES } from "./smart-home.js";
import { SOUND_AND_VIDEO_ARTICLES } from "./sound-and-video.js";
import { WORKPLACE_ARTICLES } from "./workplace.js";

export const ARTICLES: readonly Article[] = [
  ...ACCOUNT_ARTICLES,
  ...APP_ARTICLES,
  ...BILLING_ARTICLES,
  ...COMPUTER_ARTICLES,
  ...EMAIL_ARTICLES,
  ...NETWORK_ARTICLES,
  ...PERIPHERAL_ARTICLES,
  ...PHONE_ARTICLES,
  ...PRINTER_ARTICLES,
  ...SERVICE_ARTICLES,
  ...SMART_HOME_ARTICLES,
  ...FILE_ARTICLES,
  ...SOUND_AND_VIDEO_ARTICLES,
  ...POWER_ARTICLES,
  ...SCREEN_ARTICLES,
  ...WORKPLACE_ARTICLES,
];
