const SECRET_KEY =
  /(?:password|passwd|passphrase|passcode|passwordhash|secret|authorization|(?:api|access|private|secret|signing|encryption)key|token|cookie|credential)$|^(?:pwd|pin|otp|jwt|cv[vc]2?|passwords|secrets|apikeys|cookies|credentials)$/;

const LABEL_KEY =
  /(?:id|number|num|no|ref|phone|mobile|tel|fax|ssn|dob|mrn|npi|vin|plate|date|admitted(?:at|on)?|discharged(?:at|on)?|birth|birthdate|birthday|iban|passport|licen[cs]e|serial|imei|card|account|sortcode|zip|zipcode|postcode|postalcode|[a-z]name)$|^(?:order|invoice)$/;

/** `API_KEY`, `api-key` and `apiKey` are one name. */
export function normalKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

/** Goes by the end of the name: `accessToken` is a secret, `maxTokens` and `tokenCount` are not. */
export function isSecretKey(normal: string): boolean {
  return SECRET_KEY.test(normal);
}

/** Puts a key into words that detectors read as its value's label: `orderId` gives "order Id: ". Most keys give none. */
export function labelFor(key: unknown): string {
  if (typeof key !== "string" || key.length > 40 || !LABEL_KEY.test(normalKey(key))) return "";
  return `${key.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ")}: `;
}
