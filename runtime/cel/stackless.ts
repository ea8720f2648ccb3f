/** A base for errors that rules raise and catch in their normal course, where capturing a stack would cost the most. */
export const StacklessError = Object as unknown as new () => Error;
