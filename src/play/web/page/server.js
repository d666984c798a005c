// Talks to gdc, which knows the rules and draws the board.

/**
 * @typedef {object} Choice
 * @property {number} index
 * @property {[number, number] | null} ends The places that it goes from and to.
 * @property {string} text As the log and the terminal have it.
 * @property {string} label What tells it from others with the same ends.
 * @property {string | null} icon
 * @property {number} copies How many of the rules' moves do just this.
 */
/**
 * @typedef {object} Player
 * @property {string} name
 * @property {number} seat
 * @property {string | null} icon
 * @property {number | null} team
 * @property {number | null} score
 * @property {number | null} amount
 * @property {number | null} payoff
 * @property {string[]} facts Their own figures, in a game of logic.
 * @property {boolean} toMove
 * @property {{icon: string, name: string, count: number}[]} captured
 */
/** @typedef {{player: number, icon: string | null, text: string, dice: number[], aside: string, endsGame: boolean}} Entry */
/** @typedef {{message: string, where: string | null, rule: string | null}} Reason */
/** @typedef {{index: number, svg: string, changed: number[], taken: string}} Preview */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string | null} svg Markup in which the server has escaped all text.
 * @property {Record<string, string>} icons
 * @property {boolean} flipped
 * @property {boolean} canFlip
 * @property {number} ply How many moves have been made in the position that is shown.
 * @property {number} plies
 * @property {boolean} over
 * @property {string} status
 * @property {string | null} instruction
 * @property {Reason[] | null} ending
 * @property {Player[]} players
 * @property {boolean} provisional The scores are those that an end now would give.
 * @property {number | null} pot
 * @property {number[]} check
 * @property {{icon: string, number: number, spent: boolean}[]} dice
 * @property {string[]} facts
 * @property {number[]} last Where the last move came from and went, as far as that is known.
 * @property {number[]} own The places of the mover's pieces.
 * @property {Choice[]} choices
 * @property {boolean} previews Whether the server will picture what choices lead to.
 * @property {number | null} hint
 * @property {boolean} hinting
 * @property {{result: string, svg: string | null} | null} previous How the game before this one of a match ended.
 * @property {Entry[]} log
 * @property {string[]} seats
 * @property {number[]} held The seats that this tab plays for.
 * @property {number[]} vacant Those that it may claim.
 * @property {string | null} awaited Who is to be handed the screen before their secrets are shown.
 * @property {boolean} agentToMove
 * @property {boolean} thinking
 * @property {boolean} paused
 * @property {boolean} canUndo
 * @property {boolean} secrets
 */
/**
 * @typedef {object} View
 * @property {number} revision Changes whenever the view may have.
 * @property {number} stamp Changes whenever the position does.
 * @property {string | null} problem
 * @property {string | null} notice
 * @property {unknown} answer To a command that is a question.
 * @property {Game | null} game
 * @property {{description: string, rules: string, summarised: boolean, credits: [string, string][]}} about
 * @property {{seat: string, name: string, detail: string}[]} levels
 * @property {string | null} style
 * @property {string} layout
 * @property {{id: number, plies: number, over: boolean, time: number}[]} earlier
 */
/** @typedef {{op: string} & Record<string, unknown>} Command */

const RETRY_MS = 700;

// It outlasts a reload but not the tab, and is what a seat is held by.
const tab = sessionStorage.getItem("tab") ?? crypto.randomUUID();
sessionStorage.setItem("tab", tab);

/** The server understood a request, and would not take it. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {object} fields
 */
async function post(path, fields) {
  const body = JSON.stringify({ tab, ...fields });
  const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/**
 * @param {{stamp?: number, ply: number | null, flipped: boolean | null, command?: Command}} call
 * @returns {Promise<View>}
 */
export const call = (call) => post("/table", call);

/**
 * Calls `catchUp` whenever the server is at another revision than the page, for as long as the page is open.
 * @param {() => number} seen
 * @param {(revision: number | null) => Promise<unknown>} catchUp With null if the server is gone.
 */
export async function watch(seen, catchUp) {
  for (;;) {
    const revision = await post("/news", { seen: seen() }).catch(() => null);
    await catchUp(revision);
    if (revision === null) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
