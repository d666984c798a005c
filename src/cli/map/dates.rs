//! Dates as people write them, to the year. So whether 01/02/2024 is in January or February does not matter.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// A greater number is more likely a spreadsheet's count of days.
const YEARS: RangeInclusive<i32> = -20_000..=2200;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// Words that change nothing of the years.
const FILLERS: [&str; 22] = [
    "c", "ca", "circa", "about", "around", "approx", "from", "between", "by", "before", "after",
    "on", "in", "the", "of", "early", "mid", "late", "st", "nd", "rd", "th",
];

/// One end of a range, or all of a date.
#[derive(Default)]
struct Side<'a> {
    numbers: Vec<&'a str>,
    is_negative: bool,
    is_bce: Option<bool>,
    /// The years in a decade, century or millennium that the number counts.
    unit: Option<i32>,
    has_month: bool,
}

/// The runs of digits and of letters, and the dashes and slashes.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_alike = |other: char| {
            first.is_ascii_digit() && other.is_ascii_digit()
                || first.is_alphabetic() && other.is_alphabetic()
        };
        let end = rest
            .find(|other| !is_alike(other))
            .unwrap_or(rest.len())
            .max(first.len_utf8());
        tokens.extend((first.is_alphanumeric() || "-/".contains(first)).then(|| &rest[..end]));
        rest = &rest[end..];
    }
    tokens
}

fn without_time(text: &str) -> &str {
    text.split_once(':').map_or(text, |(before, _)| {
        let date = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
        date.trim_end_matches(['t', ' '])
    })
}

fn abbreviates(word: &str, names: &[&str]) -> bool {
    word.len() >= 3 && names.iter().any(|name| name.starts_with(word))
}

impl<'a> Side<'a> {
    fn read(tokens: &[&'a str]) -> Option<Self> {
        let mut side = Self::default();
        for (place, &token) in tokens.iter().enumerate() {
            let follows_ordinal =
                place > 0 && ["st", "nd", "rd", "th"].contains(&tokens[place - 1]);
            match token {
                "-" | "/" => side.is_negative |= token == "-" && place == 0,
                "bc" | "bce" => side.is_bce = Some(true),
                "ad" | "ce" => side.is_bce = Some(false),
                "century" | "centuries" | "cent" => side.unit = Some(100),
                "c" if follows_ordinal => side.unit = Some(100),
                "millennium" => side.unit = Some(1000),
                "s" => side.unit = Some(10),
                _ if token.starts_with(|letter: char| letter.is_ascii_digit()) => {
                    side.numbers.push(token)
                }
                _ if abbreviates(token, &MONTHS) => side.has_month = true,
                _ if abbreviates(token, &WEEKDAYS) || FILLERS.contains(&token) => {}
                _ => return None,
            }
        }
        Some(side)
    }

    fn span(&self) -> Option<[i32; 2]> {
        let number: i32 = match self.numbers[..] {
            [number] | [number, "0" | "00"] if !self.has_month => number.parse().ok()?,
            [thousands, rest] if thousands.len() <= 2 && rest.len() == 3 && !self.has_month => {
                [thousands, rest].concat().parse().ok()?
            }
            // Beside a day or a month, only the year has three digits or more.
            _ => {
                let (years, rest): (Vec<&str>, Vec<&str>) =
                    self.numbers.iter().partition(|each| each.len() > 2);
                let is_day =
                    |each: &&str| each.parse().is_ok_and(|day: u8| (1..=31).contains(&day));
                let is_whole = years.len() == 1 && rest.len() <= 2 && rest.iter().all(is_day);
                years.first().filter(|_| is_whole)?.parse().ok()?
            }
        };
        let number = Some(number).filter(|&number| number < 100_000)?;
        let [first, last] = match self.unit {
            None => [number; 2],
            Some(10) if number % 100 == 0 => [number, number + 99],
            Some(10) => [number, number + 9],
            Some(unit) => [(number - 1) * unit + 1, number * unit],
        };
        let is_bce = self.is_negative || self.is_bce == Some(true);
        Some(if is_bce {
            [-last, -first]
        } else {
            [first, last]
        })
    }
}

fn range(from: &[&str], to: &[&str]) -> Option<[i32; 2]> {
    let (mut from, to) = (Side::read(from)?, Side::read(to)?);
    // In "3rd-2nd century BC", the end speaks for both.
    from.is_bce = from.is_bce.or(to.is_bce);
    from.unit = from.unit.or(to.unit.filter(|&unit| unit > 10));
    let (first, mut last) = (from.span()?[0], to.span()?[1]);
    if first >= 1000 && (13..100).contains(&last) {
        last += first - first % 100;
    }
    (first <= last).then_some([first, last])
}

/// The first and last year, negative before the common era.
pub(super) fn years(text: &str) -> Option<[i32; 2]> {
    let text: String = text.nfkc().collect();
    let mut text = text.to_lowercase().replace(['−', '–', '—', '‐', '‑'], "-");
    for (dotted, plain) in [
        ("b.c.e", "bce"),
        ("b.c", "bc"),
        ("c.e", "ce"),
        ("a.d", "ad"),
        ("..", " to "),
    ] {
        text = text.replace(dotted, plain);
    }
    let tokens = tokens(without_time(&text));
    let split = |place: usize| range(&tokens[..place], &tokens[place + 1..]);
    let found = match tokens
        .iter()
        .position(|token| ["to", "and", "until"].contains(token))
    {
        Some(place) => split(place),
        None => {
            let marks: Vec<usize> = (1..tokens.len())
                .filter(|&place| ["-", "/"].contains(&tokens[place]))
                .collect();
            // 02-2021 is a month, and 2-2021 might be.
            let is_month = |place: usize| {
                place == 1
                    && tokens[0].len() <= 2
                    && tokens.get(2).is_some_and(|year| year.len() == 4)
            };
            let ranged = match marks[..] {
                [place] if !is_month(place) => split(place),
                _ => None,
            };
            ranged.or_else(|| Side::read(&tokens)?.span())
        }
    };
    found.filter(|span| span.iter().all(|year| YEARS.contains(year)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_historians_and_spreadsheets_write_them() {
        let in_2021 = "2021;2021.0;c. 2021;AD 2021;2021?;2021-03-25;25/03/2021;3/25/2021;25.03.2021;02-2021;2021-03;\
                       25 March 2021;Mar 25, 2021;25-Mar-2021;March 25th, 2021;2021-03-25T10:00:00Z;3/25/2021 0:00";
        for text in in_2021.split(';') {
            assert_eq!(years(text), Some([2021; 2]), "{text}");
        }
        let spans = [
            ("3,000 B.C.", [-3000, -3000]),
            ("−300", [-300, -300]),
            ("from around 180BCE to 699", [-180, 699]),
            ("2600–2400 BC", [-2600, -2400]),
            ("1914-18", [1914, 1918]),
            ("1850s", [1850, 1859]),
            ("13th century", [1201, 1300]),
            ("late 13th c.", [1201, 1300]),
            ("3rd-2nd century BC", [-300, -101]),
            ("-500..1500", [-500, 1500]),
        ];
        for (text, span) in spans {
            assert_eq!(years(text), Some(span), "{text}");
        }
        for text in [
            "3/25/21",
            "25-Mar-21",
            "44280",
            "medieval",
            "1500-1200",
            "",
            "99999999999",
        ] {
            assert_eq!(years(text), None, "{text}");
        }
    }
}
