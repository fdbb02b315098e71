import { type Detector, matching, whenTextHas } from "./detector.js";

const WEB_ADDRESS = /\b(?:(?:https?|ftp):\/\/|(?<![@.])www\.)[^\s\0<>"'`]*[^\s\0<>"'`.,;:!?)\]}]/gi;
/** This machine, a service inside the network, or a frame of a stack trace. */
const TECHNICAL = /^\w+:\/\/(?:127\.[\d.]+|\[::1\]|[\w-]+)(?::\d+)?(?:\/|$)|^[^?#]*\.[cm]?[jt]sx?:\d+:\d+$/;

export const detectUrls: Detector = whenTextHas(
  /:\/\/|www\./i,
  matching("URL", WEB_ADDRESS, (url) => !TECHNICAL.test(url)),
);
