import { type Detector, matching, whenTextHas } from "./detector.js";

const WEB_ADDRESS =
  /\b(?:(?:https?|ftp):\/\/|(?<![@.])www\.|(?<![\w@./-])[a-z][a-z\d-]{1,40}\.(?:com|me|org|net)\/(?=[\w@~]))[^\s\0<>"'`]*[^\s\0<>"'`.,;:!?)\]}]/gi;
/** This machine, a service inside the network, or a frame of a stack trace. */
const TECHNICAL = /^\w+:\/\/(?:127\.[\d.]+|\[::1\]|[\w-]+)(?::\d+)?(?:\/|$)|^[^?#]*\.[cm]?[jt]sx?:\d+:\d+$/;

export const detectUrls: Detector = whenTextHas(
  /:\/\/|www\.|\.(?:com|me|org|net)\//i,
  matching("URL", WEB_ADDRESS, (url) => !TECHNICAL.test(url)),
);
