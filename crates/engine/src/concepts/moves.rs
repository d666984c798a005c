//! What one move really did, read from the actions that it came to.

use std::sync::LazyLock;

use gdc_board::{Absolute, Site};
use gdc_ir::schema::{Features, Place, Setting, Tally};
use gdc_ir::{Kind, Label, Technique};
use gdc_runtime::Action;
use gdc_runtime::primitives::perform;
use gdc_runtime::state::{Slot, State};

use super::Concepts;
use crate::{ListedMove, StateView};

/// A set of concepts, looked up once however often the line runs.
macro_rules! shown {
    ($($name:ident)*) => {{
        static SET: LazyLock<Concepts> = LazyLock::new(|| Concepts::named([$(stringify!($name)),*]));
        *SET
    }};
}

/// What stands on a site, as the mover sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    Nobody,
    Friend,
    Enemy,
    /// A shared or neutral piece.
    Other,
}

struct Witness<'g> {
    schema: &'g Setting,
    /// As the actions read so far leave it.
    state: State,
    played: ListedMove,
    /// The places that the move goes from and to.
    ends: [Option<Place>; 2],
    /// The occupied places that a hop goes over.
    hurdles: Vec<Place>,
    /// How the actions now being read came about.
    technique: Option<Technique>,
    hop_captures: usize,
}

/// The concepts of a move. `before` is the position before it, and `performed` is everything that the move did,
/// consequences included.
pub(crate) fn of_move(
    schema: &Setting,
    before: State,
    played: ListedMove,
    performed: &[Action],
) -> Concepts {
    let place = |end: usize, site: i32| {
        let layer = schema.layout.layer(played.label.on[end]);
        layer.has(site).then(|| layer.place(site))
    };
    let ends = [place(0, played.sites[0]), place(1, played.sites[1])];
    let mut witness = Witness {
        schema,
        state: before,
        played,
        ends,
        hurdles: Vec::new(),
        technique: None,
        hop_captures: 0,
    };
    let mut shown = witness.course();
    shown |= witness.decision();
    for &action in performed {
        shown |= witness.effect(action);
        perform(schema, &mut witness.state, action);
    }
    shown
}

impl Concepts {
    /// Those that a move can show, but for what it shows by ending the game.
    pub fn of_moves() -> Concepts {
        shown!(
            AddDecision AddEffect BetDecision ByDieMove Capture CaptureSequence CustodialCapture DiagonalDirection
            DirectionCapture EncloseCapture Flip FromToDecision FromToDecisionEmpty FromToDecisionEnemy FromToDecisionFriend
            FromToEffect HopCapture HopCaptureMoreThanOne HopDecision HopDecisionEnemyToEmpty HopDecisionEnemyToEnemy
            HopDecisionFriendToEmpty HopDecisionFriendToEnemy HopDecisionMoreThanOne Information InterveneCapture
            LeapDecision LeapDecisionToEmpty LeapDecisionToEnemy MoveAgain NoMovesMover NoSiteMoves OrthogonalDirection
            PassDecision PromotionDecision PromotionEffect ProposeDecision PushEffect RemoveDecision RemoveEffect
            ReplacementCapture Roll RotationDecision Scoring SetCount SetNextPlayer SetRotation SetValue ShootDecision
            SingleSiteMoves SlideDecision SlideDecisionToEmpty SlideDecisionToEnemy SlideDecisionToFriend Sow SowCapture
            SowRemove SowWithEffect StepDecision StepDecisionToEmpty StepDecisionToEnemy StepDecisionToFriend
            SurroundCapture SwapPiecesDecision SwapPlayersDecision SwapPlayersEffect TwoSitesMoves VoteDecision VoteEffect
        )
    }
}

/// What a move shows by ending the game.
pub(crate) fn of_result(is_over: bool, is_draw: bool) -> Concepts {
    shown!(End).when(is_over) | shown!(Draw).when(is_draw)
}

impl Witness<'_> {
    fn owner(&self, piece: Slot) -> Occupant {
        let (who, mover) = (i32::from(piece.who), self.played.mover);
        match who {
            _ if piece.count == 0 => Occupant::Nobody,
            _ if !(1..=self.schema.players).contains(&who) => Occupant::Other,
            _ if (StateView {
                schema: self.schema,
                state: &self.state,
            })
            .side_of(mover)
            .contains(who) =>
            {
                Occupant::Friend
            }
            _ => Occupant::Enemy,
        }
    }

    fn occupant(&self, place: Place) -> Occupant {
        self.owner(self.state.top(place))
    }

    fn piece_at(&self, place: Place, level: i16) -> Slot {
        let is_buried = self.schema.has(Features::STACKING)
            && (0..self.state.height(place)).contains(&level.into());
        if is_buried {
            Slot {
                count: 1,
                ..self.state.at_level(place, level.into())
            }
        } else {
            self.state.top(place)
        }
    }

    /// The direction of a move along a line of the board. Notes what a hop goes over.
    fn course(&mut self) -> Concepts {
        let ListedMove {
            label: Label { kind, on, .. },
            sites: [from, to],
            ..
        } = self.played;
        let layer = self.schema.layout.layer(on[0]);
        let sites = self.schema.sites(layer);
        let (Some(from), Some(to)) = (sites.checked(from), sites.checked(to)) else {
            return Concepts::default();
        };
        if !matches!(kind, Kind::Step | Kind::Slide | Kind::Hop | Kind::Shoot) || from == to {
            return Concepts::default();
        }
        let directions = [
            (Absolute::Orthogonal, shown!(OrthogonalDirection)),
            (Absolute::Diagonal, shown!(DiagonalDirection)),
        ];
        for (direction, shown) in directions {
            for ray in sites.radials(from, direction) {
                let Some(reach) = ray.iter().position(|&site| site == to) else {
                    continue;
                };
                if kind == Kind::Hop {
                    let crossed = ray[..reach]
                        .iter()
                        .filter(|&&site| site != from)
                        .map(|&site: &Site| layer.place(site as i32));
                    self.hurdles = crossed
                        .filter(|&place| self.occupant(place) != Occupant::Nobody)
                        .collect();
                }
                return shown;
            }
        }
        Concepts::default()
    }

    /// What the player chose.
    fn decision(&self) -> Concepts {
        let target = self.ends[1].map_or(Occupant::Nobody, |place| self.occupant(place));
        let onto = |empty, friend, enemy| match target {
            Occupant::Nobody => empty,
            Occupant::Friend => friend,
            Occupant::Enemy => enemy,
            Occupant::Other => Concepts::default(),
        };
        match self.played.label.kind {
            Kind::Add => shown!(AddDecision),
            Kind::Step => {
                shown!(StepDecision)
                    | onto(
                        shown!(StepDecisionToEmpty),
                        shown!(StepDecisionToFriend),
                        shown!(StepDecisionToEnemy),
                    )
            }
            Kind::Slide => {
                shown!(SlideDecision)
                    | onto(
                        shown!(SlideDecisionToEmpty),
                        shown!(SlideDecisionToFriend),
                        shown!(SlideDecisionToEnemy),
                    )
            }
            Kind::Leap => {
                shown!(LeapDecision)
                    | onto(
                        shown!(LeapDecisionToEmpty),
                        Concepts::default(),
                        shown!(LeapDecisionToEnemy),
                    )
            }
            Kind::Hop => {
                let over = self
                    .hurdles
                    .iter()
                    .map(|&place| match self.occupant(place) {
                        Occupant::Enemy => onto(
                            shown!(HopDecisionEnemyToEmpty),
                            Concepts::default(),
                            shown!(HopDecisionEnemyToEnemy),
                        ),
                        Occupant::Friend => onto(
                            shown!(HopDecisionFriendToEmpty),
                            Concepts::default(),
                            shown!(HopDecisionFriendToEnemy),
                        ),
                        Occupant::Nobody | Occupant::Other => Concepts::default(),
                    });
                shown!(HopDecision)
                    | over.collect()
                    | shown!(HopDecisionMoreThanOne).when(self.hurdles.len() > 1)
            }
            Kind::FromTo => {
                shown!(FromToDecision)
                    | onto(
                        shown!(FromToDecisionEmpty),
                        shown!(FromToDecisionFriend),
                        shown!(FromToDecisionEnemy),
                    )
            }
            Kind::Shoot => shown!(ShootDecision),
            Kind::Remove => shown!(RemoveDecision),
            Kind::Promote => shown!(PromotionDecision),
            Kind::Select if self.ends[0] == self.ends[1] => shown!(SingleSiteMoves),
            Kind::Select => shown!(TwoSitesMoves),
            Kind::Rotate => shown!(RotationDecision),
            Kind::SwapPieces => shown!(SwapPiecesDecision),
            Kind::SwapPlayers => shown!(SwapPlayersDecision),
            Kind::Pass => shown!(PassDecision),
            Kind::ForcedPass | Kind::BlockedPass => shown!(PassDecision NoMovesMover),
            Kind::Bet => shown!(BetDecision),
            Kind::Propose => shown!(ProposeDecision),
            Kind::Vote => shown!(VoteDecision),
            Kind::ChooseNext | Kind::ChooseTrumps | Kind::Roll | Kind::Effect | Kind::Named => {
                shown!(NoSiteMoves)
            }
        }
    }

    /// Whether an action at this place is the one that the player chose, as a move of one of these kinds.
    fn is_decision(&self, at: Place, kinds: &[Kind]) -> bool {
        self.ends[1] == Some(at) && kinds.contains(&self.played.label.kind)
    }

    /// What an action is about to do to the position.
    fn effect(&mut self, action: Action) -> Concepts {
        match action {
            Action::Technique(technique) => {
                self.technique = Some(technique);
                match technique {
                    Technique::Push => shown!(PushEffect),
                    Technique::Flip => shown!(Flip),
                    Technique::Sow => shown!(Sow),
                    _ => Concepts::default(),
                }
            }
            Action::Add { at, .. } | Action::Insert { at, .. } | Action::Copy { to: at, .. } => {
                shown!(AddEffect)
                    .when(!self.is_decision(at, &[Kind::Add, Kind::Shoot, Kind::FromTo]))
            }
            Action::Move {
                from,
                to,
                from_level,
                ..
            } => self.transfer(from, from_level, to),
            Action::MoveStack { from, to, .. } | Action::MoveMany { from, to, .. } => {
                self.transfer(from, -1, to)
            }
            Action::Remove { at, level } => self.removal(at, level),
            Action::Doom { at } => self.removal(at, -1) | shown!(CaptureSequence),
            Action::Promote { at, .. } => {
                shown!(PromotionEffect).when(!self.is_decision(at, &[Kind::Promote]))
            }
            Action::SetCount { .. } => shown!(SetCount),
            Action::Mark { at, level, marks } => {
                let piece = self.piece_at(at, level);
                let changes = |new: i32, old: i32| new != -1 && new != old;
                // Where a piece's state tells whose it is, turning it over takes it.
                let turned = changes(marks.state.into(), piece.state)
                    .then(|| self.by_technique())
                    .flatten();
                turned.unwrap_or_default()
                    | shown!(SetValue).when(changes(marks.value, piece.value))
                    | shown!(SetRotation)
                        .when(changes(marks.rotation.into(), piece.rotation.into()))
            }
            Action::Hide { .. } => shown!(Information),
            Action::SetDie { .. } => shown!(Roll),
            Action::UseDie { .. } => shown!(ByDieMove),
            Action::SetNext(player) if player == self.played.mover => shown!(MoveAgain),
            Action::SetNext(_) => shown!(SetNextPlayer),
            Action::AddScore(_, points) => shown!(Scoring).when(points != 0),
            Action::SetTally(Tally::Score, player, score) => {
                shown!(Scoring).when(self.state.tally(Tally::Score, player) != score)
            }
            Action::Vote(_) => shown!(VoteEffect).when(self.played.label.kind != Kind::Vote),
            Action::SwapSeats(..) => {
                shown!(SwapPlayersEffect).when(self.played.label.kind != Kind::SwapPlayers)
            }
            _ => Concepts::default(),
        }
    }

    fn transfer(&mut self, from: Place, level: i16, to: Place) -> Concepts {
        let piece = self.piece_at(from, level);
        if piece.count == 0 || from == to {
            return Concepts::default();
        }
        let (on, site) = self.schema.layout.site_at(to);
        let leaves_the_board = !self.schema.layout.layer(on).on_board(site);
        let is_decision =
            self.ends == [Some(from), Some(to)] && self.played.label.kind != Kind::Select;
        let replaces = !self.schema.has(Features::STACKING) && self.occupant(to) == Occupant::Enemy;
        match self.technique {
            Some(Technique::Sow) => Concepts::default(),
            Some(Technique::AfterSowing) => shown!(SowWithEffect SowCapture Capture),
            Some(Technique::Push | Technique::Attract) => shown!(FromToEffect),
            _ if is_decision => shown!(Capture ReplacementCapture)
                .when(replaces && self.played.label.kind != Kind::SwapPieces),
            // An enemy that is sent off the board, or back from where the mover lands, is taken.
            _ if self.owner(piece) == Occupant::Enemy
                && (leaves_the_board || self.is_attacked(from)) =>
            {
                shown!(FromToEffect) | self.capture(from)
            }
            _ => shown!(FromToEffect).when(self.played.label.kind != Kind::SwapPieces),
        }
    }

    fn is_attacked(&self, place: Place) -> bool {
        let lands_here = self.ends[1] == Some(place)
            && !matches!(self.played.label.kind, Kind::SwapPieces | Kind::Select);
        lands_here || self.hurdles.contains(&place) || self.by_technique().is_some()
    }

    fn removal(&mut self, at: Place, level: i16) -> Concepts {
        let owner = self.owner(self.piece_at(at, level));
        let removed = shown!(RemoveEffect).when(!self.is_decision(at, &[Kind::Remove]));
        match owner {
            Occupant::Nobody => Concepts::default(),
            _ if self.technique == Some(Technique::AfterSowing) => {
                removed | shown!(SowWithEffect SowRemove Capture)
            }
            Occupant::Enemy => removed | self.capture(at),
            Occupant::Other if self.is_attacked(at) && self.played.label.kind != Kind::Remove => {
                removed | self.capture(at)
            }
            Occupant::Friend | Occupant::Other => removed,
        }
    }

    /// How the piece at a place is being taken.
    fn capture(&mut self, at: Place) -> Concepts {
        if self.hurdles.contains(&at) {
            self.hop_captures += 1;
            return shown!(Capture HopCapture)
                | shown!(HopCaptureMoreThanOne).when(self.hop_captures > 1);
        }
        let lands_here = self.ends[1] == Some(at)
            && self.ends[0] != Some(at)
            && self.played.label.kind != Kind::Select;
        let replaced = lands_here.then(|| shown!(Capture ReplacementCapture));
        replaced
            .or_else(|| self.by_technique())
            .unwrap_or(shown!(Capture))
    }

    fn by_technique(&self) -> Option<Concepts> {
        Some(match self.technique? {
            Technique::Custodial => shown!(Capture CustodialCapture),
            Technique::Intervene => shown!(Capture InterveneCapture),
            Technique::Surround => shown!(Capture SurroundCapture),
            Technique::Enclose => shown!(Capture EncloseCapture),
            Technique::Directional => shown!(Capture DirectionCapture),
            _ => return None,
        })
    }
}
