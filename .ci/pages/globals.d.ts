// What player/page.html defines for the scripts before it.
declare const player: Player;

// Only the markup knows which sort of element a selector finds. The browser tests check that.
interface Document {
  getElementById(id: string): any;
  querySelector(selectors: string): any;
  querySelectorAll(selectors: string): NodeListOf<any>;
}

// The pages listen only to elements.
interface EventTarget {
  closest(selectors: string): any;
  matches: any; // a media query has a flag of this name
}
