//! The legal moves as a person is offered them: each once, with its sites named as the board shows them.

use std::collections::HashMap;

use gdc_engine::schema::Place;
use gdc_engine::{Action, Kind, Move, PlayError, Position, mix};
use gdc_render::place_names;

/// In how many of the mover's worlds a move's details must read the same, to count as something that they know.
const WORLDS: u64 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    /// Among the position's moves, whose order may follow what is hidden.
    pub(crate) listed: usize,
    /// The places that it goes from and to, which may be the same.
    pub(super) ends: Option<[Place; 2]>,
    pub(crate) text: String,
    /// The end of the text, which tells it from others between the same places.
    pub(super) details: String,
    /// How many of the position's moves do just this.
    pub(super) copies: usize,
}

/// The places that a legal move goes from and to.
pub(super) fn ends(position: &mut Position, index: usize) -> Result<Option<[Place; 2]>, PlayError> {
    position.move_count()?;
    let (layout, listed) = (&position.schema().layout, position.listed_move(index));
    let [from, to] = [0, 1].map(|end| {
        Some(layout.layer(listed.label.on[end]).place(listed.sites[end]))
            .filter(|&place| usize::from(place) < layout.places())
    });
    Ok(from
        .or(to)
        .zip(to.or(from))
        .map(Into::into)
        .filter(|_| !listed.label.kind.is_pass()))
}

pub(super) fn between(from: &str, to: &str) -> String {
    if from == to {
        to.to_owned()
    } else {
        format!("{from}-{to}")
    }
}

/// What a legal move is called before any details, given the name of each place.
pub(super) fn name(
    position: &mut Position,
    index: usize,
    places: &[String],
) -> Result<String, PlayError> {
    let Some(ends) = ends(position, index)? else {
        return Ok(position.short_text(Move::of(position.listed_move(index)))
            + &position.announcement(index));
    };
    let [from, to] = ends.map(|place| places[usize::from(place)].as_str());
    Ok(if position.listed_move(index).label.kind == Kind::Remove {
        "x"
    } else {
        ""
    }
    .to_owned()
        + &between(from, to))
}

/// The part of a counted move's text that tells it from others of its [`name`].
fn details_in(text: &str, position: &Position, index: usize) -> String {
    let rest = &text[position
        .short_text(Move::of(position.listed_move(index)))
        .len()..];
    rest.strip_prefix(&position.announcement(index))
        .unwrap_or(rest)
        .to_owned()
}

fn details(position: &mut Position) -> Result<Vec<String>, PlayError> {
    Ok(position
        .move_texts()?
        .iter()
        .enumerate()
        .map(|(index, text)| details_in(text, position, index))
        .collect())
}

/// [`details`], but `None` for those that depend on what the mover cannot see, as the name of a face-down card would.
fn known_details(position: &mut Position) -> Result<Vec<Option<String>>, PlayError> {
    let mut known: Vec<Option<String>> = details(position)?.into_iter().map(Some).collect();
    for draw in 0..WORLDS {
        let doubtful: Vec<usize> = (0..known.len())
            .filter(|&at| known[at].iter().any(|it| !it.is_empty()))
            .collect();
        if doubtful.is_empty() || !position.game().hides_information() {
            break;
        }
        let mut world = position.world(mix(position.plies() as u64, draw))?;
        let imagined = details(&mut world)?;
        for index in doubtful {
            if world
                .counterpart(position, index)?
                .is_some_and(|there| Some(&imagined[there]) != known[index].as_ref())
            {
                known[index] = None;
            }
        }
    }
    Ok(known)
}

pub(super) fn choices(position: &mut Position) -> Result<Vec<Choice>, PlayError> {
    let (places, details) = (place_names(position.schema()), known_details(position)?);
    let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
    for index in 0..details.len() {
        namesakes
            .entry(name(position, index, &places)?)
            .or_default()
            .push(index);
    }
    // Working out what a move does may draw on chance, which must not show in the game.
    let (mut scratch, mut choices) = (position.clone(), Vec::new());
    for (name, group) in namesakes {
        let is_known = group.iter().all(|&index| details[index].is_some());
        let group = if is_known {
            distinct(&mut scratch, group)?
        } else {
            group.into_iter().map(|listed| (listed, 1)).collect()
        };
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (listed, copies) in group {
            let mut text = name.clone()
                + details[listed]
                    .as_deref()
                    .filter(|_| is_known)
                    .unwrap_or_default();
            if let nth @ 2.. = *uses
                .entry(text.clone())
                .and_modify(|nth| *nth += 1)
                .or_insert(1)
            {
                text += &format!(" ({nth})");
            }
            choices.push(Choice {
                listed,
                copies,
                details: text[name.len()..].trim().to_owned(),
                ends: ends(position, listed)?,
                text,
            });
        }
    }
    choices.sort_by_key(|choice| (choice.ends.is_none(), choice.ends, choice.listed));
    Ok(choices)
}

/// These legal moves, without those that do just what an earlier one does, and how many each stands for.
fn distinct(position: &mut Position, group: Vec<usize>) -> Result<Vec<(usize, usize)>, PlayError> {
    position.move_count()?;
    let (mut kept, mut effects) = (
        Vec::<(usize, usize)>::new(),
        Vec::<([i32; 2], Vec<Action>)>::new(),
    );
    for index in group {
        let effect = (
            position.listed_move(index).levels,
            position.actions_of(index).collect(),
        );
        if let Some(earlier) = effects.iter().position(|other| *other == effect) {
            kept[earlier].1 += 1;
        } else {
            effects.push(effect);
            kept.push((index, 1));
        }
    }
    Ok(kept)
}

/// The text of one legal move as its player knows it, without the cost of naming them all.
pub(super) fn text(
    position: &mut Position,
    index: usize,
    places: &[String],
) -> Result<String, PlayError> {
    Ok(name(position, index, places)? + &details_in(&position.move_text(index), position, index))
}

/// What the mover was offered a legal move as, where its [`text`] might tell them more than they know.
pub(super) fn guarded_text(
    position: &mut Position,
    index: usize,
) -> Result<Option<String>, PlayError> {
    position.move_count()?;
    if !position.game().hides_information()
        || details_in(&position.move_text(index), position, index).is_empty()
    {
        return Ok(None);
    }
    let offered = choices(position)?.into_iter().find(|it| it.listed == index);
    let bare = name(position, index, &place_names(position.schema()))?;
    Ok(Some(offered.map_or(bare, |choice| choice.text)))
}
