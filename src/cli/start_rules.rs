//! Writes other starting pieces into a `.lud` text, for `gdc balance --suggest`.

use std::collections::BTreeMap;

use gdc_analysis::balance::{Pieces, StartEditor, SuggestError};
use gdc_engine::schema::Features;
use gdc_source::FileId;

use crate::syntax::{Tree, parse};
use crate::{Game, Settings, Source};

pub(super) struct StartRules {
    game: gdc_engine::Game,
    /// The text before and after the rules that place pieces.
    around: [String; 2],
}

impl StartRules {
    /// The text must have been expanded.
    pub(super) fn new(text: &str) -> Result<Self, SuggestError> {
        let unsuited = |why: &str| SuggestError::Unsuited(why.to_owned());
        let around = cut_at_start(text)
            .ok_or_else(|| unsuited("a match has no starting position of its own"))?;
        Ok(Self {
            game: compile(text).ok_or_else(|| unsuited("the game does not stand alone"))?,
            around,
        })
    }
}

impl StartEditor for StartRules {
    fn game(&self) -> &gdc_engine::Game {
        &self.game
    }

    fn placing(&self, pieces: &Pieces) -> String {
        let (setting, mut rules) = (self.game.schema(), String::new());
        let stacking = setting.has(Features::STACKING);
        let mut plain: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (site, slot) in pieces
            .iter()
            .flat_map(|(site, stack)| stack.iter().map(move |slot| (site, slot)))
        {
            let name = &setting.pieces[usize::from(slot.what)].name;
            let count = if stacking || slot.count == 1 {
                0
            } else {
                slot.count
            };
            let marks = [
                ("count", count),
                ("state", slot.state),
                ("rotation", slot.rotation.into()),
                ("value", slot.value),
            ];
            let marks: String = marks
                .iter()
                .filter(|mark| mark.1 != 0)
                .map(|(label, value)| format!(" {label}:{value}"))
                .collect();
            if marks.is_empty() && !stacking && setting.layout.default_layer().on_board(*site) {
                plain.entry(name).or_default().push(site.to_string());
            } else {
                rules += &indented(&format!(
                    "(place {}\"{name}\" {site}{marks})",
                    if stacking { "Stack " } else { "" }
                ));
            }
        }
        rules.extend(plain.iter().map(|(name, sites)| {
            indented(&format!(
                "(place \"{name}\" (sites {{{}}}))",
                sites.join(" ")
            ))
        }));
        format!("{}{rules}{}", self.around[0], self.around[1])
    }

    fn compile(&self, text: &str) -> Option<gdc_engine::Game> {
        compile(text)
    }
}

fn compile(text: &str) -> Option<gdc_engine::Game> {
    Game::compile(&Source::new("the suggested game", text), &Settings::new())
        .ok()
        .map(Into::into)
}

/// Cuts a description where its pieces are placed, keeping its other start rules after the cut.
fn cut_at_start(text: &str) -> Option<[String; 2]> {
    let trees = parse(text, FileId::MAIN).ok()?;
    let game = trees.iter().find_map(|tree| tree.form("game"))?;
    let rules = game.iter().find_map(|tree| tree.form("rules"))?;
    let written = |tree: &Tree| text.get(tree.span.range());
    let start = rules.iter().find(|tree| tree.form("start").is_some());
    let cut = match start {
        Some(start) => start.span.range(),
        None => rules
            .iter()
            .find(|tree| tree.form("meta").is_none())
            .map(|next| next.span.range().start)
            .map(|at| at..at)?,
    };
    let listed = start
        .and_then(|start| start.form("start"))
        .unwrap_or_default();
    let listed = listed
        .first()
        .and_then(|list| list.group(crate::syntax::Bracket::Curly))
        .unwrap_or(listed);
    let places_pieces = |rule: &Tree| {
        let sets_count = |tree: &Tree| {
            tree.form("set")
                .is_some_and(|args| args.first().and_then(Tree::word) == Some("Count"))
        };
        rule.descendants()
            .any(|tree| tree.form("place").is_some() || sets_count(tree))
    };
    let kept: String = listed
        .iter()
        .filter(|rule| !places_pieces(rule))
        .filter_map(written)
        .map(indented)
        .collect();
    Some([
        format!("{}(start {{\n", &text[..cut.start]),
        format!("{kept}        }}){}", &text[cut.end..]),
    ])
}

fn indented(rule: &str) -> String {
    format!("            {rule}\n")
}
