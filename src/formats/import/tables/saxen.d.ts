/** The part of saxen that we use. It comes with no types. */
declare module 'saxen' {
  export class Parser {
    on(
      event: 'openTag',
      handler: (
        name: string,
        attributes: () => Record<string, string>,
        decode: (text: string) => string,
      ) => void,
    ): void;
    on(event: 'closeTag', handler: (name: string) => void): void;
    on(event: 'text', handler: (text: string, decode: (text: string) => string) => void): void;
    parse(xml: string): void;
  }
}
