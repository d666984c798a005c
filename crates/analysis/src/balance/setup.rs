//! A game's starting position as something to change, and to write back into its description.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gdc_engine::schema::{Features, Setting};
use gdc_engine::state::Slot;
use gdc_engine::{Game, PlayError, mix};

use super::SuggestError;

/// How many random games show where each kind of piece can stand, and what it can become.
const SURVEY_GAMES: u64 = 30;
const SURVEY_PLIES: usize = 400;

/// How many empty sites are near to a side.
const NEAREST_SITES: usize = 8;

/// The pieces on each occupied site of the board and the hands, from the bottom up.
pub type Pieces = BTreeMap<i32, Vec<Slot>>;

/// Rewrites the start of one game in the language that it is written in.
pub trait StartEditor: Send + Sync {
    /// The game as it is.
    fn game(&self) -> &Game;

    /// A description that stands alone, and starts with these pieces in place of the game's own.
    fn placing(&self, pieces: &Pieces) -> String;

    /// Compiles what [`Self::placing`] gave.
    fn compile(&self, text: &str) -> Option<Game>;
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Add { site: i32, what: u16 },
    Promote { site: i32, what: u16 },
    Remove { site: i32 },
}

/// Where a piece may be added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Close to the others of its side.
    Near,
    Anywhere,
}

/// What stays the same whatever the changes.
struct Frame {
    game: Game,
    editor: Box<dyn StartEditor>,
    /// Each kind of piece with each site that it was seen on.
    haunts: BTreeSet<(u16, i32)>,
    promotions: BTreeSet<(u16, u16)>,
}

#[derive(Clone)]
pub(super) struct Setup {
    frame: Arc<Frame>,
    pieces: Pieces,
}

fn starting_pieces(game: &Game, seed: u64) -> Result<Pieces, PlayError> {
    let (position, setting) = (game.start(seed)?, game.schema());
    let is_die = |site: &i32| setting.dice.iter().any(|dice| dice.sites.contains(site));
    let layer = setting.layout.default_layer();
    let sites = (0..layer.count() as i32)
        .chain(setting.layout.hand_sites())
        .filter(|site| !is_die(site));
    let stacks = sites.map(|site| {
        (
            site,
            position
                .state()
                .stack(layer.place(site))
                .filter(|slot| slot.what != 0)
                .collect::<Vec<_>>(),
        )
    });
    Ok(stacks.filter(|(_, stack)| !stack.is_empty()).collect())
}

impl Setup {
    pub(super) fn new(editor: Box<dyn StartEditor>, seed: u64) -> Result<Self, SuggestError> {
        let unsuited = |why: &str| SuggestError::Unsuited(why.to_owned());
        let game = editor.game().clone();
        let pieces = starting_pieces(&game, 0)?;
        if starting_pieces(&game, 1)? != pieces {
            return Err(unsuited("its starting position is random"));
        }
        let mut frame = Frame {
            game,
            editor,
            haunts: BTreeSet::new(),
            promotions: BTreeSet::new(),
        };
        (0..SURVEY_GAMES).try_for_each(|number| frame.survey(mix(seed, number)))?;
        let setup = Self {
            frame: Arc::new(frame),
            pieces,
        };
        let rewritten = setup
            .compile()
            .map(|game| game.start(0).map(|start| start.state().contents_key()));
        if rewritten.transpose()? != Some(setup.frame.game.start(0)?.state().contents_key()) {
            return Err(unsuited(
                "its start rules cannot be rewritten as a plain list of pieces",
            ));
        }
        Ok(setup)
    }

    /// As it was before any change.
    pub(super) fn game(&self) -> &Game {
        &self.frame.game
    }

    fn setting(&self) -> &Setting {
        self.frame.game.schema()
    }

    fn top(&self, site: i32) -> Slot {
        self.pieces
            .get(&site)
            .and_then(|stack| stack.last())
            .copied()
            .unwrap_or_default()
    }

    /// The additions and promotions that help the seat with the least share, and the removals that hinder the leader.
    /// Pieces that no player owns may be added to or taken from anywhere.
    pub(super) fn changes_towards_balance(&self, shares: &[f64], reach: Reach) -> [Vec<Change>; 3] {
        let (setting, frame) = (self.setting(), &self.frame);
        let mut seats: Vec<i32> = (1..=shares.len() as i32).collect();
        seats.sort_by(|&a, &b| shares[a as usize - 1].total_cmp(&shares[b as usize - 1]));
        let (underdog, leader) = (seats[0], seats[seats.len() - 1]);
        let owner = |what: u16| setting.pieces[usize::from(what)].owner;
        let is_for = |player: i32, what: u16| {
            owner(what) == player || !(1..=setting.players).contains(&owner(what))
        };
        let tops = || self.pieces.keys().map(|&site| (site, self.top(site).what));

        let board = setting.sites(setting.layout.default_layer());
        let home: Vec<_> = tops()
            .filter(|&(_, what)| owner(what) == underdog)
            .filter_map(|(site, _)| board.checked(site))
            .collect();
        let remoteness = |site: i32| {
            let from = board.checked(site).map(|site| board.position(site));
            from.map_or(0.0, |from| {
                home.iter()
                    .map(|&own| (from - board.position(own)).length())
                    .sum()
            })
        };
        let has_room = |what: u16, site: i32| match self.top(site).what {
            0 => true,
            there => there == what && setting.has(Features::COUNT | Features::STACKING),
        };
        let is_basic = |what: u16| {
            !frame
                .promotions
                .iter()
                .any(|&(_, promoted)| promoted == what)
        };
        let mut additions: Vec<(u16, i32)> = frame.haunts.iter().copied().collect();
        additions.retain(|&(what, site)| {
            is_for(underdog, what) && is_basic(what) && has_room(what, site)
        });
        if reach == Reach::Near && !home.is_empty() {
            additions.sort_by(|a, b| f64::total_cmp(&remoteness(a.1), &remoteness(b.1)));
            let furthest = additions
                .get(NEAREST_SITES - 1)
                .map_or(f64::INFINITY, |last| remoteness(last.1));
            additions.retain(|&(_, site)| remoteness(site) <= furthest);
        }

        let promotions = tops()
            .filter(|&(_, what)| owner(what) == underdog)
            .flat_map(|(site, what)| {
                frame
                    .promotions
                    .range((what, 0)..=(what, u16::MAX))
                    .map(move |&(_, what)| Change::Promote { site, what })
            });
        [
            additions
                .into_iter()
                .map(|(what, site)| Change::Add { site, what })
                .collect(),
            promotions.collect(),
            tops()
                .filter(|&(_, what)| is_for(leader, what))
                .map(|(site, _)| Change::Remove { site })
                .collect(),
        ]
    }

    pub(super) fn with(&self, change: Change) -> Self {
        let (Change::Add { site, .. } | Change::Promote { site, .. } | Change::Remove { site }) =
            change;
        let (mut changed, stacking) = (self.clone(), self.setting().has(Features::STACKING));
        let stack = changed.pieces.entry(site).or_default();
        match (change, stack.last_mut()) {
            (Change::Add { .. }, Some(pile)) if !stacking => pile.count += 1,
            (Change::Add { what, .. }, _) => stack.push(Slot {
                what,
                count: 1,
                ..Slot::EMPTY
            }),
            (Change::Promote { what, .. }, Some(top)) => top.what = what,
            (Change::Remove { .. }, Some(pile)) if !stacking && pile.count > 1 => pile.count -= 1,
            _ => _ = stack.pop(),
        }
        changed.pieces.retain(|_, stack| !stack.is_empty());
        changed
    }

    pub(super) fn describe(&self, change: Change) -> String {
        let setting = self.setting();
        let (name, board) = (
            |what: u16| &setting.pieces[usize::from(what)].name,
            setting.sites(setting.layout.default_layer()),
        );
        let label = |site: i32| {
            board
                .checked(site)
                .map_or(format!("site {site}"), |site| board.label(site).to_owned())
        };
        match change {
            Change::Add { site, what } => format!("add {} on {}", name(what), label(site)),
            Change::Promote { site, what } => {
                format!(
                    "promote {} on {} to {}",
                    name(self.top(site).what),
                    label(site),
                    name(what)
                )
            }
            Change::Remove { site } => {
                format!("remove {} from {}", name(self.top(site).what), label(site))
            }
        }
    }

    pub(super) fn text(&self) -> String {
        self.frame.editor.placing(&self.pieces)
    }

    pub(super) fn compile(&self) -> Option<Game> {
        self.frame.editor.compile(&self.text())
    }
}

impl Frame {
    fn survey(&mut self, seed: u64) -> Result<(), PlayError> {
        let (setting, mut position) = (self.game.schema(), self.game.start(seed)?);
        let layer = setting.layout.default_layer();
        let mut before = position.clone();
        for _ in 0..SURVEY_PLIES {
            before.clone_from(&position);
            position.play_randomly(1)?;
            let (state, last) = (position.state(), position.state().turn.last);
            self.haunts.extend(
                position
                    .occupied()
                    .iter()
                    .map(|site| (state.top(layer.place(site)).what, site))
                    .filter(|haunt| haunt.0 != 0),
            );
            let (left, arrived) = (
                before.state().top(layer.place(last.from)),
                state.top(layer.place(last.to)),
            );
            if left.what != 0
                && arrived.what != 0
                && left.what != arrived.what
                && left.who == arrived.who
                && !setting.has(Features::STACKING)
            {
                self.promotions.insert((left.what, arrived.what));
            }
            if position.is_over() {
                break;
            }
        }
        Ok(())
    }
}
