//! Regions that the equipment declares: named regions, hands and tracks.

use gdc_ir::schema::ContainerKind;
use gdc_source::{Diagnostic, Severity, nearest};

use super::fixed::labelled;
use crate::board::Track;
use crate::ludemes::prelude::*;
use crate::ludemes::tracks::Tracks;

/// Whether a name is read as a label: a number, after at most two letters or three that begin alike.
fn is_label(name: &str) -> bool {
    let letters = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .as_bytes();
    letters.len() < name.len()
        && letters.iter().all(u8::is_ascii_alphabetic)
        && (letters.len() <= 2 || (letters.len() == 3 && letters[0] == letters[1]))
}

/// The union of the declared regions whose owner and name are wanted: before play, and as the position is.
fn declared(cx: &mut Lowerer, is_wanted: impl Fn(i32, &str) -> bool) -> Lowered<(Vec<i32>, Set)> {
    let (mut before_play, mut live) = (Vec::new(), Vec::new());
    for index in 0..cx.game.regions.len() {
        if is_wanted(cx.game.regions[index].owner, &cx.game.regions[index].name) {
            live.extend(cx.region_parts(index)?);
            before_play.extend(cx.region_before_play(index)?);
        }
    }
    Ok((
        before_play,
        if live.is_empty() {
            Set::empty()
        } else {
            Set::join(live)
        },
    ))
}

ludemes!(
    /// The sites of a player's hand.
    #[ludeme("sites Hand", example = "(sites Hand Mover)")]
    fn hand(cx: &mut Lowerer, _on: Option<SiteType>, owner: Option<PlayerOrRole>) -> Region {
        // Ludii oddity: `Shared` means the first hand, whoever owns it.
        let any_owner = matches!(owner, Some(PlayerOrRole::Role(Role::Shared)));
        if let Some(first) = cx.setting().containers.get(1).filter(|_| any_owner)
            && (1..=cx.setting().players).contains(&first.owner)
        {
            let message = format!(
                "this is P{}'s hand, which comes first in the equipment",
                first.owner
            );
            cx.warn(
                Code::WrongHand,
                message,
                "declare the shared hand before the others",
            );
        }
        let hands = cx
            .setting()
            .containers
            .iter()
            .filter(|hand| hand.kind != ContainerKind::Board);
        let hand_of = |owner| {
            hands
                .clone()
                .find(|hand| owner > 0 && (any_owner || hand.owner == owner))
                .map_or(0..0, |hand| hand.sites.clone())
        };
        let owner = owner.map_or((-1).into(), |owner| owner.number(cx));
        Ok(Set::row(
            &owner,
            (0..=cx.setting().everybody()).map(hand_of),
        ))
    }

    /// The sites of a track: the one that `(forEach Track …)` has reached, or else the first that fits the owner and name.
    #[ludeme("sites Track", example = "(sites Track)")]
    fn track(
        cx: &mut Lowerer,
        owner: Option<PlayerOrRole>,
        /// The track's name, or a part of it.
        #[default("\"\"")]
        name: String,
        #[named]
        #[default("-1")]
        from: Int,
        #[named]
        #[default("-1")]
        to: Int,
    ) -> Region {
        let tracks = Tracks::of(cx);
        let owner = owner.map_or(0.into(), |owner| owner.number(cx));
        let first_for = |owner: u32| {
            let fits = |track: &Track| {
                track.name == name
                    || (track.name.contains(&name) && [0, owner].contains(&track.owner))
            };
            tracks
                .all
                .iter()
                .position(fits)
                .map_or(-1, |number| number as i32)
        };
        let own = owner.look_up(
            "track of",
            (0..=cx.setting().everybody() as u32).map(first_for),
            first_for(0),
        );
        let sites = tracks.sites(&TRACK.get().is(-1).pick(own, TRACK));
        if from.literal() == Some(-1) && to.literal() == Some(-1) {
            return Ok(sites.to_set());
        }
        // From one site to the other, going on from the start if need be.
        Ok(sites.bind(|sites| {
            from.bind(|from| from.is(-1).pick(0, sites.index_of(from)))
                .bind(|start| {
                    let stretch =
                        List::join([sites.skip(start), sites.slice(0, start)]).bind(|round| {
                            round.index_of(to).bind(|end| {
                                end.is(-1).choose(round.clone(), round.slice(0, end + 1))
                            })
                        });
                    start.is(-1).choose(Set::empty(), stretch.to_set())
                })
        }))
    }

    /// The region that an enclosing ludeme, such as `(all Groups …)`, has reached.
    #[ludeme("sites", example = "(sites)")]
    fn current(_: &mut Lowerer) -> Region {
        Ok(GROUP.get())
    }

    /// A player's regions: all of them, or those whose name contains this one.
    #[ludeme("sites", example = "(sites Mover)")]
    fn owned(
        cx: &mut Lowerer,
        owner: PlayerOrRole,
        _on: Option<SiteType>,
        #[default("\"\"")] name: String,
    ) -> Region {
        let owner = owner.number(cx);
        let wanted = |player| owner.literal().is_none_or(|owner| owner == player);
        let of = |player| {
            declared(cx, |owner, own_name| {
                owner == player && wanted(player) && own_name.contains(&name)
            })
        };
        let regions = (0..=gdc_ir::schema::MAX_PLAYERS)
            .map(of)
            .collect::<Lowered<Vec<_>>>()?;
        let (mut before_play, live): (Vec<_>, Vec<_>) = regions.into_iter().unzip();
        before_play.truncate(
            before_play
                .iter()
                .rposition(|sites| !sites.is_empty())
                .map_or(0, |last| last + 1),
        );
        let sites = Set::row(&owner, before_play);
        // Ludii oddity: the sites are worked out once, before play. Only a test of one site sees the position as it is.
        if live
            .iter()
            .any(|region| fixed_numbers(cx, region).is_none())
        {
            tested_by(cx, move |site| {
                owner.switch(live.clone(), Set::empty()).contains(site)
            });
        }
        Ok(sites)
    }

    /// The regions with this name, or the site with this label.
    #[ludeme("sites", example = "(sites \"B2\")")]
    fn named(cx: &mut Lowerer, on: Option<SiteType>, name: Spanned<String>) -> Region {
        if is_label(&name) {
            return Ok(labelled(grid(cx, on).sites(cx), &[name.value]));
        }
        if cx.game.regions.iter().all(|region| region.name != *name) {
            let message = format!("no region is called \"{}\", so this has no sites", *name);
            let near = nearest(&name, cx.game.regions.iter().map(|region| &region.name))
                .map(|near| format!("\"{near}\""));
            let error = Diagnostic::error(Code::UnknownName, name.span, message).did_you_mean(near);
            cx.report(Diagnostic {
                severity: Severity::Warning,
                ..error
            });
        }
        Ok(Set::fixed(declared(cx, |_, own_name| own_name == *name)?.0))
    }
);
