//! Why a move is legal or not, and why a game has ended or not, from the evaluator and the origins of the nodes.

mod blame;
mod ending;
mod examiner;
mod search;
mod shape;
mod wanted;
mod words;

use std::sync::Arc;

use gdc_ir::schema::Place;
use gdc_ir::{Kernel, NodeId, Op, Program};
use gdc_runtime::Value;
use gdc_source::{Remark, Span};

use self::blame::{Cause, Finding};
use self::ending::Ending;
use self::examiner::Examiner;
use self::search::{SLIGHT, Search, Way};
use self::shape::{is_forced_pass, is_result, makes_moves, reached};
use self::wanted::Wanted;
pub use self::words::Unit;
use self::words::{Words, joined};
use crate::position::is_kind_of_move;
use crate::{Formula, Game, PlayError, Position};

/// The most obstacles that are looked past on the way to one move.
const OBSTACLES: u32 = 3;
/// The most reasons that are given against a move.
const REASONS: usize = 4;

/// A place in the rules, and what it has to do with a question.
pub type Reason = Remark;

/// Whether a move is legal, and why.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Why {
    /// Whether it is one of the legal moves.
    pub legal: bool,
    /// The answer in one line.
    pub summary: String,
    /// The likeliest first. There is at least one.
    pub reasons: Vec<Reason>,
}

/// Whether a game is over, and why.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct WhyEnded {
    /// Whether the last move ended it.
    pub over: bool,
    /// The answer in one line.
    pub summary: String,
    /// The rules that gave its result or, if it goes on, what each end rule saw.
    pub reasons: Vec<Reason>,
}

impl Position {
    /// Why a move, such as `E2-E5` or `C3`, is legal or not. No reason tells what a site holds if that is hidden from
    /// the mover, but the choice of reasons may betray it: for a player, ask this of a world drawn from their view.
    ///
    /// ```
    /// let mut position = gdc::Game::bundled("tic-tac-toe").expect("it is bundled").start(0)?;
    /// position.play_typed("B2")?;
    /// let why = position.why("B2")?;
    /// assert!(!why.legal);
    /// assert_eq!(why.reasons[0].message, "B2 is not empty: it holds Disc1");
    /// # Ok::<(), gdc::PlayError>(())
    /// ```
    pub fn why(&mut self, text: &str) -> Result<Why, PlayError> {
        let (texts, player) = (self.move_texts()?, self.mover());
        let answer = |name: &str, legal: bool, reasons| Why {
            legal,
            summary: format!(
                "{name} is {}a legal move of P{player}",
                if legal { "" } else { "not " }
            ),
            reasons,
        };
        if self.is_over() {
            let ended = self.why_ended().map(|ended| ended.reasons);
            let mut reasons = ended.unwrap_or_else(|_| vec![self.reason(Span::NONE, "")]);
            (reasons.iter_mut()).for_each(|it| it.message.insert_str(0, "the game is over: "));
            return Ok(answer(text.trim(), false, reasons));
        } else if self.game.logic().is_some() {
            let legal = self.parse_move(text).is_ok();
            let role = self.game.logic().and_then(|logic| logic.role_of(player));
            let role = role.map_or("", |role| &role.name);
            let reasons = self.of_logic(&format!("(legal {role} {})", text.trim()), legal);
            return Ok(answer(text.trim(), legal, reasons));
        }

        let wanted = Wanted::parse(self.schema(), text);
        let (namesakes, meant) = (self.namesakes(wanted.name()), self.moves_meant_by(text)?);
        let named = |chosen: &mut dyn Iterator<Item = usize>| {
            joined(chosen.map(|index| format!("`{}`", texts[index])))
        };
        if let Some(&index) = meant.first() {
            let mut reasons = vec![self.account_of(index)?];
            if meant.len() > 1 {
                let all = named(&mut meant.into_iter());
                let message = format!("that is the first of {all}");
                reasons.push(self.reason(reasons[0].span, &message));
            }
            let ending = self.ending_after(index)?.given.into_iter();
            reasons.extend(ending.take(REASONS).map(|(_, found)| self.located(found)));
            return Ok(answer(&texts[index], true, reasons));
        } else if let Some(&first) = namesakes.first() {
            let message = format!("it is legal only as {}", named(&mut namesakes.into_iter()));
            let reason = self.reason(self.account_of(first)?.span, &message);
            return Ok(answer(text.trim(), false, vec![reason]));
        }

        let mut found = self.obstacles(&wanted);
        let is_vague = found.first().is_none_or(|it| it.cause >= Cause::Contents);
        let touches = |&index: &usize| {
            let name = self.short_text(self.shown(index));
            name.split('-').any(|end| end == wanted.name())
        };
        let touching = named(&mut (0..texts.len()).filter(touches));
        if is_vague && !touching.is_empty() {
            let message = format!("a move here has two sites, as in {touching}");
            found = vec![Finding::new(Cause::Unknown, Span::NONE, message)];
        } else if found.is_empty() {
            let message = match self.reads_as_move(text) {
                true => format!("no rule comes near giving {}", wanted.name()),
                false => format!(
                    "`{}` names no site of this board and no move of these rules; a move reads like `{}`",
                    text.trim(),
                    texts.first().map_or("pass", String::as_str)
                ),
            };
            found.push(Finding::new(Cause::Unknown, Span::NONE, message));
        }
        let name = if wanted.has_sites() {
            wanted.name()
        } else {
            text.trim()
        };
        let reasons = found.into_iter().map(|it| self.located(it)).collect();
        Ok(answer(name, false, reasons))
    }

    /// Whether a text names sites of the board or a kind of move, and so could be a move at all.
    pub fn reads_as_move(&self, text: &str) -> bool {
        let wanted = Wanted::parse(self.schema(), text);
        self.game.logic().is_some()
            || wanted.has_sites()
            || is_kind_of_move(self.schema(), wanted.name())
    }

    /// The indices of the legal moves that a text may mean: `E8` is each of four promotions.
    pub fn moves_meant_by(&mut self, text: &str) -> Result<Vec<usize>, PlayError> {
        let texts = self.move_texts()?;
        if self.game.logic().is_some() {
            let index = self.parse_move(text).and_then(|named| self.index_of(named));
            return Ok(index.into_iter().collect());
        }
        let wanted = Wanted::parse(self.schema(), text);
        let namesakes = self.namesakes(wanted.name());
        let meant = wanted.among(namesakes.iter().map(|&index| &texts[index]));
        Ok(meant.into_iter().map(|at| namesakes[at]).collect())
    }

    /// The rule that gave the last move and what it did, on the terms of [`Self::why_ended`].
    pub fn why_last_move(&self) -> Result<Option<Reason>, PlayError> {
        let Some((before, index)) = self.before_last_move()? else {
            return Ok(None);
        };
        let mut reason = before.account_of(index)?;
        reason.message.insert_str(
            0,
            &format!("the last move was {}, and ", before.move_text(index)),
        );
        Ok(Some(reason))
    }

    /// What is on a place, secrets included, as in "holds Disc1" or "is empty".
    pub fn contents_in_words(&self, place: Place) -> String {
        let (on, site) = self.schema().layout.site_at(place);
        self.words(0).contents(on, site)
    }

    /// The legal moves that have a name.
    fn namesakes(&self, name: &str) -> Vec<usize> {
        let is_named =
            |&index: &usize| self.short_text(crate::Move::of(self.listed_move(index))) == name;
        (0..self.legal.clone().unwrap_or_default().len())
            .filter(is_named)
            .collect()
    }

    fn ways(&self, wanted: &Wanted, spare: u32) -> (Vec<Way>, bool) {
        let mut examiner = Examiner::new(self);
        let rules = examiner.program.moves;
        let (on, depth) = (&mut examiner, 0);
        let ways = Search {
            on,
            wanted,
            spare,
            depth,
        }
        .ways(rules);
        (ways, examiner.is_tired())
    }

    /// What stands in the way that comes nearest to a move, and then the first thing in each that comes nearly as near.
    fn obstacles(&self, wanted: &Wanted) -> Vec<Finding> {
        let mut ways: Vec<Way> = Vec::new();
        for spare in 1..=OBSTACLES {
            let (more, is_tired) = self.ways(wanted, spare);
            ways.extend(more.into_iter().filter(|way| !way.obstacles.is_empty()));
            ways.sort_by_key(Way::rank);
            if is_tired || (ways.first()).is_some_and(|best| best.cost() <= SLIGHT * (spare + 1)) {
                break;
            }
        }
        let least = ways.first().map_or(0, Way::cost);
        let mut found: Vec<Finding> = Vec::new();
        for (index, way) in ways.into_iter().enumerate() {
            let is_near = way.cost() < least + SLIGHT;
            let shown = if index == 0 { REASONS } else { is_near.into() };
            for (_, finding) in way.obstacles.into_iter().take(shown) {
                let is_same =
                    |it: &Finding| it.span == finding.span || it.message == finding.message;
                if found.len() < REASONS && !found.iter().any(is_same) {
                    found.push(finding);
                }
            }
        }
        found
    }

    /// The nodes that made a counted move.
    fn makers(&self, index: usize) -> Vec<NodeId> {
        let name = self.short_text(crate::Move::of(self.listed_move(index)));
        let nth = self
            .namesakes(&name)
            .partition_point(|&other| other < index);
        let (ways, _) = self.ways(&Wanted::parse(self.schema(), &name), 0);
        let mut free = ways.into_iter().filter(|way| way.obstacles.is_empty());
        free.nth(nth).map_or(Vec::new(), |way| way.rules)
    }

    /// The rule that gives a counted move, and what that does.
    fn account_of(&self, index: usize) -> Result<Reason, PlayError> {
        let (player, mut after) = (self.mover(), self.clone());
        after.advance(index)?;
        let mut deeds = Vec::new();
        if after.stage() == self.stage() {
            deeds = self.words(player).changes(after.words(player));
        }
        deeds.push(match after.mover() {
            _ if after.is_over() => format!("ends the game: {}", after.result_in_words()),
            next if next == player => format!("has P{player} move again"),
            next => format!("passes the turn to P{next}"),
        });
        let program = self.machine.rules.program();
        let maker = self.makers(index).first().copied();
        let span = maker.map_or(Span::NONE, |id| self.description().span(program.origin(id)));
        let opening = match is_forced_pass(self.listed_move(index).label.kind) {
            true => "no rule gives a move, so there is only a pass",
            false => "this rule gives it",
        };
        Ok(self.reason(span, &format!("{opening}. It {}", joined(deeds))))
    }

    /// Why the last move ended the game, or why it did not. That move must have been made by [`Self::play`], unless the
    /// game has no chance.
    pub fn why_ended(&self) -> Result<WhyEnded, PlayError> {
        let over = self.is_over();
        let summary = match over {
            true => format!("The game is over: {}", self.result_in_words()),
            false => "The game is not over".to_owned(),
        };
        let reasons = if self.game.logic().is_some() {
            self.of_logic("terminal", over)
        } else if let Some((mut before, index)) = self.before_last_move()? {
            let ending = before.ending_after(index)?;
            let given = ending.given.into_iter().map(|(_, found)| found);
            let mut found: Vec<Finding> = Vec::new();
            for each in given.chain(ending.unmet.into_iter().filter(|_| !over)) {
                if !found.iter().any(|it| it.message == each.message) {
                    found.push(each);
                }
            }
            let end = before.first_result();
            if found.is_empty() {
                found.push(Finding::new(Cause::Unknown, end, "no end rule was tried"));
            }
            found.iter_mut().for_each(|it| it.span = it.span.or(end));
            found.into_iter().map(|it| before.located(it)).collect()
        } else {
            let message = "the end rules are tried after each move, and there has been none";
            vec![self.reason(self.first_result(), message)]
        };
        Ok(WhyEnded {
            over,
            summary,
            reasons,
        })
    }

    fn ending_after(&mut self, index: usize) -> Result<Ending, PlayError> {
        let count = self.move_count()?;
        if index >= count {
            return Err(PlayError::no_such_move(index, count));
        }
        let earlier = &self.path[self.path.len() - self.chosen.len()..];
        let round = earlier.iter().copied().chain([self.shown(index)]);
        let choosers = self.chosen.iter().map(|listed| listed.mover);
        let choosers = choosers.chain([self.mover() as i32]);
        // The machine's own moves refer to the optimised program, so the evaluator lists them again.
        let (mut examiner, mut chosen) = (Examiner::new(self), Vec::new());
        for (nth, (played, chooser)) in round.zip(choosers).enumerate() {
            if let Some(roll) = self.roll_of(nth) {
                examiner.evaluator.chance = roll.clone();
            }
            let listed = examiner.evaluator.moves_of(examiner.program.moves, chooser);
            let mut alike = listed
                .map_err(|fault| self.fault(fault))?
                .into_iter()
                .filter(|it| {
                    crate::Move::labelled(it.label, it.sites, it.levels) == played.with_variant(0)
                });
            let Some(made) = alike.nth(played.variant as usize) else {
                return Ok(Ending::default());
            };
            chosen.push(made);
        }
        examiner.evaluator.chance = self.machine.chance.clone();
        let made = match self.is_simultaneous() {
            true if chosen.len() < self.state().turn.active.len() as usize => {
                return Ok(Ending::default());
            }
            true => gdc_runtime::Move::joint(examiner.program, &chosen),
            false => chosen.swap_remove(0),
        };
        Ok(Ending::after(&mut examiner, made))
    }

    /// Where the rules are that playing a legal move would use: the one that gives it, its effects, and any result.
    /// They are among [`Game::rules`].
    pub fn rules_used_by(&mut self, index: usize) -> Result<Vec<Span>, PlayError> {
        let ending = self.ending_after(index)?;
        let results = ending.given.iter().map(|&(id, _)| id);
        let used = self.makers(index).into_iter().chain(ending.effects);
        let program = self.machine.rules.program();
        let spans = used.chain(results).map(|id| program.origin(id));
        Ok(spans.map(|it| self.description().span(it)).collect())
    }

    /// "P1 wins", "P1 and P3 win" or "it is a draw"
    pub fn result_in_words(&self) -> String {
        let winners: Vec<String> = self.winners().map(|it| format!("P{it}")).collect();
        match winners.len() {
            0 if self.game.players() == 1 => "P1 does not win".to_owned(),
            0 => "it is a draw".to_owned(),
            1 => format!("{} wins", winners[0]),
            _ => format!("{} win", joined(winners)),
        }
    }

    /// The value of a formula, after any roll that comes before the next move.
    pub fn value_of(&mut self, formula: &Formula) -> Result<Value, gdc_runtime::Fault> {
        let mut evaluator = self.machine.evaluator(&formula.program, ());
        if let Ok(state) = self.after_roll() {
            evaluator.state = state;
            evaluator.state.forget();
        }
        match formula.program.node(formula.value).ty {
            gdc_ir::Type::Moves => (evaluator.moves_of(formula.value, self.mover() as i32))
                .map(|moves| Value::Listing(moves.into_iter().map(Arc::new).collect())),
            _ => evaluator.evaluate(formula.value),
        }
    }

    /// A number as the site, player or piece that it stands for.
    pub fn number_in_words(&self, unit: Unit, number: i32) -> String {
        self.words(self.mover()).number(unit, number)
    }

    /// A move that an evaluator has listed, by its sites.
    pub fn move_in_words(&self, made: &gdc_runtime::Move) -> String {
        self.words(self.mover()).name(made)
    }

    fn words(&self, viewer: usize) -> Words<'_> {
        Words {
            view: self.state_view(),
            viewer: viewer as i32,
            sources: self.description().sources(),
        }
    }

    fn of_logic(&self, goal: &str, holds: bool) -> Vec<Reason> {
        let mut found = self.description().why(goal, holds, &self.facts());
        if found.is_empty() {
            let which = if holds {
                "the rules give"
            } else {
                "no rule gives"
            };
            found.push((Span::NONE, format!("{which} {goal}")));
        }
        (found
            .iter()
            .map(|(span, message)| self.reason(*span, message)))
        .collect()
    }

    fn first_result(&self) -> Span {
        let program = self.machine.rules.program();
        let spans = results(program).map(|id| self.description().span(program.origin(id)));
        spans.fold(Span::NONE, Span::or)
    }

    fn reason(&self, span: Span, message: &str) -> Reason {
        self.located(Finding::new(Cause::Unknown, span, message))
    }

    /// What no text stands for is put down to the rules of play as a whole.
    fn located(&self, found: Finding) -> Reason {
        let (program, description) = (self.machine.rules.program(), self.description());
        let span = found.span.or_else(|| {
            let rules = reached(program, program.moves, |id| {
                makes_moves(program.node(id).ty)
            });
            let spans = rules.iter().map(|&id| description.span(program.origin(id)));
            spans.fold(Span::NONE, Span::or)
        });
        Remark::new(description.sources(), span, found.message, found.related)
    }
}

/// The nodes that give a result of the author's.
fn results(program: &Program) -> impl Iterator<Item = NodeId> {
    let stands = |id| program.node(id).op != Op::Suppose;
    let nodes = reached(program, program.play, stands).into_iter();
    nodes.filter(|&id| match &program.node(id).op {
        Op::Kernel(Kernel::CallOff(_)) => false,
        op => is_result(op),
    })
}

impl Game {
    /// Where each rule is that gives a move, an effect or a result, in the order of the text. A rule that is used in
    /// several places has a span for each.
    pub fn rules(&self) -> Vec<Span> {
        let program = self.program();
        let makers = reached(program, program.moves, |id| {
            makes_moves(program.node(id).ty)
        });
        let is_rule = |&id: &NodeId| matches!(program.node(id).op, Op::Emit(label) if !is_forced_pass(label.kind));
        let rules = makers.into_iter().filter(is_rule).chain(results(program));
        let spans = rules.map(|id| self.description().span(program.origin(id)));
        let mut spans: Vec<Span> = spans.filter(|span| !span.is_none()).collect();
        spans.sort_unstable();
        spans.dedup();
        spans
    }
}
