//! The value of an expression in a position.

use std::fmt;
use std::sync::Arc;

use gdc_engine::{Position, Unit};
use gdc_ir::Type;
use gdc_runtime::Value;
use gdc_source::{Code, Diagnostic, Diagnostics, SourceFile, Span};

use crate::Game;
use crate::check::check_expanded;
use crate::expand::{Inputs, Passage, Wanted, expand};
use crate::ludemes::{Arg, LANGUAGE, LoweredGame, Probing, Question};

/// What an expression comes to. As JSON it has a `type`, a `value` and a `text`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Evaluated {
    /// Its type and value.
    #[serde(flatten)]
    pub value: Valued,
    /// For people, with sites, players and pieces by name.
    pub text: String,
}

/// A value of one of the language's types.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Valued {
    /// A whole number.
    Integer(i32),
    /// A number with a fraction.
    Float(f32),
    /// Whether a condition holds.
    Condition(bool),
    /// The numbers of some sites, ascending.
    Region(Vec<i32>),
    /// Numbers in any order.
    Array(Vec<i32>),
    /// The moves that a rule gives, by their sites.
    Moves(Vec<String>),
}

impl fmt::Display for Evaluated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Game {
    /// The value of an expression in one of this game's positions, secrets included. It may use the game's defines.
    ///
    /// ```
    /// let game = gdc::Game::bundled("tic-tac-toe").expect("it is bundled");
    /// let mut position = game.start(0)?;
    /// position.play_typed("B2 A1")?;
    /// assert_eq!(game.eval(&mut position, "(sites Occupied by:All)")?.text, "A1 B2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn eval(&self, position: &mut Position, text: &str) -> Result<Evaluated, Diagnostics> {
        self.eval_passage(
            position,
            &Passage::whole(SourceFile::new("expression", text)),
        )
    }

    pub(crate) fn eval_passage(
        &self,
        position: &mut Position,
        passage: &Passage,
    ) -> Result<Evaluated, Diagnostics> {
        let refusal = |why| crate::gdl::refusal(&passage.file, Code::Unsupported, why);
        let Some(settings) = self.settings().filter(|_| !self.is_match()) else {
            return Err(refusal(
                "only a .lud game that is not a match has expressions",
            ));
        };
        if !std::ptr::eq(position.game().program(), self.program()) {
            return Err(refusal("the position is of another game"));
        }
        let inputs = Inputs {
            question: Some(passage),
            ..settings.inputs()
        };
        let expanded = expand(self.source(), inputs, Wanted::Rules);
        let asked = check_expanded(&LANGUAGE, expanded, Question::SHAPE)?;
        let failure = |list| Diagnostics::new(Arc::clone(&asked.sources), list);
        let mut lowered = LoweredGame::new(self.checked(), Probing::Off)?;
        let (formula, is_real) = lowered.question(&asked.root).map_err(failure)?;
        let value = position.value_of(&formula).map_err(|fault| {
            let span: Span = lowered.span(fault.origin).or(asked.root.span);
            failure(vec![Diagnostic::error(Code::RunTime, span, fault.message)])
        })?;

        let unit = Unit::of(&formula.program, formula.value);
        let named = |&number: &i32| position.number_in_words(unit, number);
        let listed = |names: Vec<String>| match names.is_empty() {
            true => "none".to_owned(),
            false => names.join(" "),
        };
        let (text, value) = match value {
            Value::Int(bits) if is_real => {
                let number = f32::from_bits(bits as u32);
                (number.to_string(), Valued::Float(number))
            }
            Value::Int(number) if named(&number).starts_with(&number.to_string()) => {
                (named(&number), Valued::Integer(number))
            }
            Value::Int(number) => (
                format!("{number} ({})", named(&number)),
                Valued::Integer(number),
            ),
            Value::Bool(holds) => (holds.to_string(), Valued::Condition(holds)),
            Value::Listing(moves) => {
                let names: Vec<_> = moves.iter().map(|it| position.move_in_words(it)).collect();
                (listed(names.clone()), Valued::Moves(names))
            }
            value => {
                let (numbers, ty) = (
                    value.numbers().to_vec(),
                    formula.program.node(formula.value).ty,
                );
                let kind = if ty == Type::Set {
                    Valued::Region
                } else {
                    Valued::Array
                };
                (listed(numbers.iter().map(named).collect()), kind(numbers))
            }
        };
        Ok(Evaluated { value, text })
    }
}
