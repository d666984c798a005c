// What `data.rs` tells the page. Games are numbered, and a tree's forks follow them.

import { element } from "./dom.js";

/**
 * @typedef {[phrase: number, inside: number, outside: number]} Contrast
 * @typedef {[game: number, thousandths: number, shared: number[], own: number[], theirs: number[]]} Neighbour
 * @typedef {{name: string, labels: string[], colours: string[], members: (number | null)[], texts: string[] | null}} Field
 * @typedef {{depths: number[], order: number[], forks: number[][], support: (number | null)[], traits: Contrast[][]}} Tree
 * @typedef {object} Library
 * @property {string[]} names
 * @property {{points: number[][], share: number}[]} planes
 * @property {Field[]} fields
 * @property {{caption: string, spans: (number[] | null)[], ticks: [number, string][]} | null} timeline
 * @property {{games: number[], traits: Contrast[]}[]} clusters
 * @property {[least: number, caption: string, colour: string, width: number, dashes: string][]} strokes
 * @property {number[][]} heat
 * @property {string[]} phrases
 */

/** @type {{library: Library, trees: Tree[], neighbours: Neighbour[][]}} */
export const { library, trees, neighbours } = JSON.parse(element("data", HTMLScriptElement).text);
export const { names, fields, phrases } = library;
export const everyGame = names.map((_, game) => game);
