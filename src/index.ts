export { type Classifier, type Example, type Prediction, trainClassifier } from "./classify/classifier.js";
export { type ErrorCode, SurefootError } from "./core/errors.js";
