//! Wording that many diagnostics share: near misses and lists of alternatives.

/// The candidate that `wrong` is most likely a misspelling of, if any is close.
pub fn nearest<T: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    /// No name is longer, and the cost of comparing two grows with the square of their length.
    const LONGEST: usize = 200;
    if wrong.len() > LONGEST {
        return None;
    }
    let allowed = (wrong.chars().count() / 3).clamp(1, 4);
    let lowercase = wrong.to_lowercase();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let name = candidate.as_ref();
        if name == wrong || name.len().abs_diff(wrong.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&lowercase, &name.to_lowercase());
        // Changing every letter of a short name is no misspelling.
        let close = distance <= allowed && distance < wrong.len().max(name.len());
        let rank = close.then(|| (distance, strsim::osa_distance(wrong, name)))?;
        Some((rank, candidate))
    });
    let best =
        scored.min_by(|(a, first), (b, second)| (a, first.as_ref()).cmp(&(b, second.as_ref())));
    best.map(|(_, candidate)| candidate)
}

/// Alternatives as prose, "a, b or c", cut short when there are many.
pub fn list_of<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > SHOWN + 1 {
        let rest = items.split_off(SHOWN);
        items.push(format!("one of {} more", rest.len()));
    }
    match items.split_last() {
        None => "nothing".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_misses_are_suggested() {
        let names = ["through", "throughAny", "exact", "if"];
        assert_eq!(nearest("throgh", names), Some("through"));
        assert_eq!(nearest("EXACT", names), Some("exact"));
        assert_eq!(nearest("fi", names), Some("if"));
        assert_eq!(nearest("owner", names), None);
    }
}
