//! What people call the places of a game.

use std::collections::HashSet;

use gdc_board::{Site, SiteType};
use gdc_ir::schema::{ContainerKind, Setting};

/// A different name for each place: the site's coordinate, or its number where coordinates repeat.
pub fn place_names(setting: &Setting) -> Vec<String> {
    let mut names = vec![String::new(); setting.layout.places()];
    for layer in SiteType::VALUES
        .map(|on| setting.layout.layer(on))
        .into_iter()
        .filter(|layer| layer.has(0))
    {
        let (sites, all) = (setting.sites(layer), 0..layer.count() as Site);
        let distinct = all
            .clone()
            .map(|site| sites.label(site))
            .collect::<HashSet<_>>()
            .len()
            == all.len();
        let prefix = if layer.is_default() {
            ""
        } else {
            ["cell:", "vertex:", "edge:"][layer.on as usize]
        };
        for site in all {
            let label = if distinct {
                sites.label(site).to_owned()
            } else {
                site.to_string()
            };
            names[usize::from(layer.place(site as i32))] = format!("{prefix}{label}");
        }
    }
    let mut taken = HashSet::new();
    for container in setting
        .containers
        .iter()
        .filter(|container| container.kind != ContainerKind::Board)
    {
        let mut stem = match container.kind {
            ContainerKind::Dice => "die".to_owned(),
            ContainerKind::Deck => "deck".to_owned(),
            _ if (1..=setting.players).contains(&container.owner) => {
                format!("hand{}", container.owner)
            }
            _ => "pool".to_owned(),
        };
        while !taken.insert(stem.clone()) {
            stem.push('\'');
        }
        for (number, site) in (1..).zip(container.sites.clone()) {
            names[site as usize] = if container.sites.len() == 1 {
                stem.clone()
            } else {
                format!("{stem}.{number}")
            };
        }
    }
    names
}
